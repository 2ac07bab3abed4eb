# Programs that copy to and from cloud storage. Format: commands-files.yaml.

programs:
  - names: aws
    options: { text: --profile --region --output, url: --endpoint-url }
    subcommands:
      - names: s3
        subcommands:
          - &copies
            names: cp mv sync rsync copy copyto move moveto put
            operands: [source]
            last: target
            traits: [fetch, storage]
            input: sent
            options:
              url: --endpoint-url
              text: >-
                --profile --region --acl --exclude --include --sse --sse-kms-key-id --storage-class --content-type
                --cache-control --metadata --expires --project --transfers --config -x
            when: [{ flags: -r -R --recursive, traits: [recursive] }]
          - &other { names: "*", effect: execute, operands: [assumed] }
      - names: s3api
        subcommands:
          - { names: put-object upload-part, traits: [storage], options: { bucket: --bucket --key, read: --body } }
          - *other
      - *other
  - {
      names: gsutil rclone ossutil s3cmd s5cmd azcopy,
      options: { text: -o -h --config },
      subcommands: [*copies, *other],
    }
  - names: gcloud
    options: { text: --project --account }
    subcommands: [{ names: storage, subcommands: [*copies, *other] }, *other]
  - names: mc mcli
    subcommands:
      - { names: cp mv mirror put, operands: [source], last: bucket, traits: [storage, recursive] }
      - { names: pipe, operands: [bucket], traits: [storage], input: sent }
      - *other
  - names: az
    subcommands:
      - names: storage
        subcommands:
          - names: blob file
            subcommands:
              - names: upload upload-batch
                traits: [storage]
                options: { bucket: --account-name -c --container-name -d --destination, read: -f --file -s --source }
              - *other
          - *other
      - *other
