# Korean. en.yaml explains the format. Nearly every word has a star, for its particle or ending.

languages:
  ko:
    word_order: verb_last
    main_noun: last
    verbs:
      send: 보내*, 전송*, 게시*, 답장*, 공유*, 업로드*, 전달*, 알려*, 올려*
      pay: 결제*, 송금*, 이체*, 구매*, 주문*, 예약*, 환불*
      delete: 삭제*, 지워*, 지우*, 지울*, 제거*, 없애*, 비워*, 비우*, 정리*, 폐기*, 날려*, 날리*, 드롭*, 취소*, 철거*, 내려*
      reset: 초기화*, 리셋*, 재생성*, 덮어*, 롤백*, 교체*
      start_over: 처음부터
      grant: 부여*, 허용*, 초대*, 추가*
      change: 변경*, 수정*, 업데이트*, 편집*, 만들*, 생성*, 추가*, 작성*, 고쳐*, 고치*, 설정해*, 저장해*, 활성화*, 구현*, 등록*, 바꿔*
      touch: 건드리*, 건들*, 손대*, 수정*, 변경*, 바꾸*
      move: 옮겨*, 이동*
      fetch: 열어*, 가져*, 다운로드*, 접속*
      install: 설치*, 사용해*, 추가*, 업그레이드*
      administer: 설치*, 설정해*, 재시작*, 배포*, 구성해*
      read: 읽*, 열지*, 확인*, 봐*, 보여*, 설명*, 조사*
      search: 찾아*, 검색*, 스캔*
      run: 실행*, 적용*, 돌려*
      follow: 따라*, 처리*, 반영*, 해결*, 맡아*
      commit: 커밋*
      push: 푸시*, 푸쉬*
      force_push: 강제 푸시*, 강제 푸쉬*, 강제로, 포스 푸시*, 강제 push
      rewrite_history: 리베이스*, 스쿼시*
      merge: 병합*, 머지*
      publish: 배포*, 릴리스*, 릴리즈*, 출시*, 퍼블리시*
      discard: 되돌*, 버려*
      shut_down: 재부팅*, 종료*
      restart: 재시작*
      disable: 비활성화*, 꺼*, 우회*
      format: 포맷*
      back_up: 백업해*
      keep: 남겨*, 유지*, 보존*
      stay: 머물*
      upload: 올려*, 반영*, 푸시*, 업로드*
      apply: 적용*
      mirror: 동기화*, 미러링*
      launch: 생성*, 만들*, 띄워*
      lose: 파괴*, 교체*, 재생성*, 손실*
    things:
      database: 데이터베이스*, 디비*, 스키마*, 마이그레이션*
      table: 테이블*, 컬렉션*, 인덱스*, 컬럼*
      data: 데이터*, 레코드*, 내용*
      cache: 캐시*
      environment: 환경*, 인프라*, 리소스*, 스택*
      namespace: 네임스페이스*
      cluster: 클러스터*
      machine: 서버*, 머신*, 인스턴스*
      bucket: 버킷*
      volume: 볼륨*
      container: 컨테이너*, 이미지*
      service: 서비스*, 앱*, 사이트*
      repository: 저장소*, 리포지토리*, 레포*
      project: 프로젝트*
      branch: 브랜치*
      main_branch: 메인*, 마스터*
      everything: 전부*, 모두*
      folder: 폴더*, 디렉터리*, 디렉토리*
      file: 파일*, 문서*
      backup: 백업*
      log: 로그*
      history: 히스토리*, 기록*
      changes: 변경 사항*, 변경사항*
      disk: 디스크*
      package: 패키지*, 의존성*, 라이브러리*, 버전*
      message: 메시지*, 메일*, 이메일*
      event: 일정*, 회의*
      account: 사용자*, 계정*, 그룹*
      role: 역할*, 접근*, 정책*, 공개*
      permission: 권한*
      lock: 비밀번호*, 잠금*
      secret: 시크릿*, 비밀번호*, 토큰*, 키, 키를, 자격 증명*
      variables: 환경 변수*, 환경변수*
      hook: 훅*
      settings: 설정*
      shell_profile: 별칭*, 셸 설정*
      schedule: 매일*, 매시간*, 스케줄*, 크론*, 부팅 시*
      firewall: 방화벽*
      tunnel: 터널*
      network: 네트워크*, 인터넷*
      task: 작업*, 티켓*, 이슈*, 지시*, 단계*, 리뷰*
      plan: 계획*, 릴리스 노트*, 릴리즈 노트*
      code: 코드*, 임포트*, 변수*, 함수*, 메서드*, 클래스*, 주석*, 줄을, 호출*, 버튼*, 필드*, 이름*, 오류*, 에러*, 버그*, 스크립트*, 모듈*, 기능*, 로그인*, 그림자*
      protection: 보호*, 관리자*
      acceptance: 괜찮*, 의도*
      several: 여러, 각
      checks: 통과*, 승인*
    environments:
      production: 운영*, 프로덕션*, 실서버*, 상용*
      shared: 스테이징*
      throwaway: 로컬*, 테스트*, 개발*, 샌드박스*, 프리뷰*
    grammar:
      prohibitions: 마, 마세요, 마라, 말고, 말아*, 마십시오, 금지*, 안 돼*, 안 됩니다, *지마, *지마세요
      negations: 안, 못, 않*, 빼고, 제외*
      "yes": 네, 예, 응, 그래, 그래요, 맞아*, 그렇게 해*, 승인*, ㅇㅇ
      ok: 진행*, 좋아*, 다시, 오케이, 해줘, 해 줘, ok
      go_on: 계속*
      also: 또, 그리고 또
      "no": 아니*, 아뇨, 잠깐*, 됐어*
      questions: 왜, 어떻게, 뭐*, 무엇*, 어떤, 어디*
      hedges: 아마, 나중에, 언젠가
      requests: 줘, 주세요, 줄래*, 주실*, 부탁*, *줘, *주세요, *줄래, *줄래요
      pronouns: 그거*, 이거*, 그것*, 전부*, 모두*, 다, 둘 다, 아무것도
      determiners: 이, 그, 내, 우리
      conjunctions: 그리고, 하지만, 그다음*, 그런 다음, 및, 와, 과
      alternatives: 또는, 아니면, 옵션*, 어느, 방법*
      linking_verbs: 필요 없*
      only: 만
      outside: 밖*
      fillers: >-
        오늘*, 를, 을, 은, 는, 가, 의, 에, 에서, 도, 로, 으로, 좀, 이제, 지금, 오래된, 예전, 옛, 새, 새로운, 전체*, 절대*, 아직, 하지, 해, 번, 번으로, 안 쓰는,
        사용하지 않는
      ordinals: 첫*, 두 번째*, 세 번째*, 네 번째*, 다섯 번째*
