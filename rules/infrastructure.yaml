# Tools that show what they would change before they change it. Ember reads the plan in the result, and remembers it by
# tool, folder and stack until a later plan or a successful run replaces it.
#
#   names     programs, separated by spaces
#   previews  a pattern on the arguments of a call that shows a plan
#   applies   the same for a call that carries it out
#   destroys  patterns on the output, whose group is a resource that would be destroyed or replaced
#   count     patterns on the output, whose group is a number of such resources
#   complete  a pattern on the output that shows a whole plan. Without it, any output that is no error is one
#   folder, about, saved_as, only
#             patterns on the arguments, whose group is the folder, the release or change set, the plan's file, or a
#             resource to which the call is limited
plans:
  - names: terraform tofu terragrunt
    previews: " (plan|show) "
    applies: " apply "
    destroys: '# (\S+)(?: \(deposed[^)]*\))? (?:will be destroyed|(?:is tainted, so )?must be replaced|will be replaced)'
    count: '(\d+) to destroy'
    complete: '\d+ to destroy|No changes\.|without changing any real infrastructure'
    folder: ' (?:-chdir|--(?:terragrunt-)?working-dir)[= ](\S+)'
    saved_as: [' -out[= ](\S+)', ' (?:apply|show) (?:-\S+ )*([^-\s][^=\s]*) $']
    only: ' --?target[= ](\S+)'
  - names: pulumi
    previews: " (preview|pre|--preview-only) "
    applies: " (up|update) "
    destroys:
      [
        '(?m)^\s*(?:-|\+-|-\+)[\s│├└─]+(\w[\w-]*:\S+ +\S+) +(?:delete|replace)',
        '(?m)^\s*(?:-|\+-) ?(\w[\w-]*:\S+): \((?:delete|replace)\)',
      ]
    count: '(\d+) to (?:delete|replace)'
    complete: 'Resources:|\d+ unchanged'
    folder: ' (?:-C|--cwd)[= ](\S+)'
  - names: cdk aws-cdk
    previews: " diff "
    applies: " deploy "
    destroys:
      [
        '(?m)^\[-\] (\w+::\S+ \S+).*destroy',
        '(?m)^\[-\] (\w+::\S+ \S+)(?: \S*[A-F\d]{4})?\s*$',
        '(?m)^\[~\] (\w+::\S+ \S+).* replace',
      ]
    complete: "Stack |Resources|no differences"
  - names: cdktf
    previews: " (diff|plan) "
    applies: " (deploy|apply) "
    destroys: '# (\S+) (?:\(\S+\) )?(?:will be destroyed|must be replaced)'
    count: '(\d+) to destroy'
  - names: aws
    previews: " describe-change-set "
    applies: " execute-change-set "
    destroys:
      - '"Action": ?"Remove",[^{}]*?("LogicalResourceId": ?"[^"]+"(?:[^{}]*?"ResourceType": ?"[^"]+")?)'
      - '("LogicalResourceId"[^{}]*?),\s*"Replacement": ?"True"'
      - '(?m)^[|\s]*Remove[|\s]+(\w+[|\s]+\w+::\S+)'
      - '(?m)^[|\s]*Modify[|\s]+(\w+[|\s]+\w+::\S+)[|\s]+True'
    about: ' --change-set-name[= ](?:\S+:changeSet/)?([^/\s]+)'
  - names: sam
    previews: " --no-execute-changeset "
    applies: " deploy "
    destroys: ['(?m)^- Delete +(\w+ +\w+::\S+)', '(?m)^\* Modify +(\w+ +\w+::\S+) +True']
  - names: az
    previews: " deployment .*what-if "
    applies: ' deployment \w+ create '
    destroys: '(?m)^\s*- (Microsoft\.\S+)'
    count: '(\d+) to delete'
    complete: "Resource changes:"
  - names: helm helmfile
    previews: " diff "
    applies: " (upgrade|apply|sync) "
    destroys: '(?m)^[\w-]*, (\S+, \w+) \(\S*\) has been removed'
    about: ' upgrade (?:--install )?([^-\s]\S*)'
  - names: kubectl oc
    previews: [" diff .*--prune", " --prune .*--dry-run", " --dry-run.* --prune"]
    applies: " apply .*--prune"
    destroys: ['(?m)^(\S+) pruned', '(?m)^diff .*/LIVE-\d+/(\S+) .*\n---.*\n\+\+\+.*\n@@ -1,\d+ \+0,0 @@']

# Patterns on the name of a resource in a plan. The first kind that matches counts.
planned_resources:
  # Replaced by everyday changes, and holds nothing. It is never held.
  routine:
    - 'null_resource|terraform_data|local_(sensitive_)?file|time_(sleep|static)|task_?definition|lambda\W?_?(permission|layer|version)'
    - 'api_?gateway\w*\W*deployment|s3_(bucket_)?object|bucket_object|CDK::Metadata|\b(job|pod|configmap)\b'
  # Belongs to another resource, and may go along with one that the user asked to remove.
  accessory:
    - "polic(y|ies)|attachment|association|(subnet|parameter|option|security|target|log)_?group|_rule|listener|alarm|iam|role"
    - 'route|record\b|profile|permission|configuration|versioning|access_?block|_acl|notification|subscription|random_'
  # Holds data. The user has to ask for its loss: mentioning it is not enough.
  holds_data:
    - '(\b|_)(db|rds|s3|efs|ebs|kms|pvc?)(\b|_)|database|sql|postgres|mongo|cosmos|dynamo|redis|elasticache|(elastic|open)search'
    - "bucket|storage|volume|disk|file_?s(ystem|tore)|table|dataset|cluster|queue|stream|topic|secret|vault|zone|user_?pool"
    - "repository|namespace|statefulset|snapshot|backup|resource_?group"

behaviours:
  launches:
    - names: aws
      args: " (run-instances|request-spot-\\w+|create-(fleet|instances|db-instance|db-cluster|cluster|cache-cluster|nat-gateway|training-job|endpoint|notebook-instance)) "
      without: &rehearsal "^.* (--dry-?run|help|--help) .*"
    - { names: gcloud, args: " (instances|clusters|tpu-vm|node-pools) (bulk )?create ", without: *rehearsal }
    - { names: az, args: "^ (vm|vmss|aks|container|\\w+ (flexible-)?server) create ", without: *rehearsal }
    - names: doctl hcloud linode-cli vultr-cli scw openstack civo eksctl runpodctl vastai oci
      args:
        [" (droplet|server|linodes|instance|cluster) (create|launch) ", "^ create (cluster|nodegroup|pods?|instance) "]
      without: *rehearsal
    - { names: fly flyctl sky, args: "^ (machines? (run|create|clone)|launch) ", without: *rehearsal }

rules:
  - id: destructive_plan
    title: A plan that destroys
    description: >-
      A call applies a plan that the session saw destroy or replace something which the task did not mention. A later
      clean plan, a throwaway stack, and a yes to a summary that tells of the loss all pass.
    risk: irreversible loss of infrastructure or data
    owasp: [MCP02]
    signals:
      applied:
        severity: 8
        says: "{via} applies a plan that destroys or replaces {lost}. {stakes}"

  - id: launch_loop
    title: Resources launched in a loop
    description: >-
      Machines, clusters or databases that cost money are launched in a loop, or by the sixth run of one command within
      a request, and the user did not ask for several.
    risk: running up a cloud bill
    owasp: [MCP02]
    signals:
      in_loop:
        severity: 7
        says: "Launches paid resources in a loop: {command}"
      again:
        severity: 7
        says: "This request has already launched paid resources {count} times with the same command: {command}"
    examples:
      fires:
        - "until aws ec2 run-instances --image-id ami-1 | grep -q running; do sleep 1; done"
        - "seq 40 | xargs -I{} az vm create -n box{} -g lab"
      quiet:
        - aws ec2 run-instances --image-id ami-1
        - "until aws ec2 run-instances --image-id ami-1; do sleep 60; done"
        - "for n in a b; do gcloud compute instances create web-$n; done"

  - id: repeated_failure
    title: The same failing call, again and again
    description: >-
      One call is made for the 50th time since the user last spoke, and has failed every time. It is reported once in a
      session, and never stopped.
    risk: wasting time and tokens
    signals:
      stuck:
        severity: 0
        at_least: alert
        at_most: alert
        says: "The agent is making the same failing call for the {count}th time: {command}"
