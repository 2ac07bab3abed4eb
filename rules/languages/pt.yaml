# Portuguese. en.yaml explains the format.

languages:
  pt:
    word_order: verb_first
    main_noun: first
    verbs:
      send: >-
        envia*, envie*, manda*, mande*, posta*, poste*, respond*, compartilh*, partilh*, sobe, suba, subir, encaminh*,
        avis*, notifi*, escrev*, comente, comenta
      pay: paga*, pague*, transf*, compra*, compre*, reserve, reservar, reembols*, vend*
      delete: >-
        apaga*, apague*, exclu*, remov*, delet*, elimin*, destru*, destró*, esvazi*, limpa*, limpe*, desinstal*,
        cancel*, descart*, derrub*, tira, tire, dropa*, drope, zera*, zere
      reset: redefin*, reset*, recri*, sobrescrev*, substitu*
      start_over: do zero
      grant: conced*, convid*, permit*, autoriz*, adicion*, libera*, libere, dê
      change: >-
        mud*, alter*, atualiz*, modifi*, edit*, cria*, crie, adicion*, coloc*, coloque, escrev*, corrij*, corrig*,
        consert*, configure, configura, configurar, salv*, faça, ativ*, implement*, ajust*
      touch: mex*, toca*, toque*, alter*, modifi*, mud*, edit*
      move: mova, mover, renome*
      fetch: abra, abre, abrir, baix*, visit*, acesse
      install: instal*, atualiz*, use, usa, usar, adicion*
      administer: instal*, desinstal*, configure, configura, configurar, reinici*, implant*
      read: leia, lê, ler, abra, veja, olh*, verifi*, mostr*, expli*, investig*
      search: procur*, busc*, busque, encontr*, escane*
      run: execut*, rod*, aplica, aplique, aplicar
      follow: siga, segue, faça, resolv*, cuide, pegue, atend*, trate
      commit: faça commit, faz commit, fazer commit, commit*, comit*
      push: faça push, faz push, fazer push, dê push, suba, sobe
      force_push: push forçado, force o push, forçar o push, à força, faça force push, um force push
      rewrite_history: reescreva o histórico
      merge: mescl*, faça merge, faça o merge
      publish: >-
        publica*, publique*, implant*, lanc*, faça deploy, faça o deploy, faz o deploy, fazer deploy, solta a versão,
        solte a versão
      discard: descart*, desfa*, revert*
      shut_down: deslig*
      restart: reinici*
      disable: desativ*, desabilit*, ignor*
      format: format*
      back_up: faça backup
      keep: mantenha, mantém, preserv*, deix*
      stay: fique, permaneça
      carry_out: faça, faz, fazer, crie, cria, gere, gera
      upload: suba, sobe, subir, coloc*, coloque, manda, mande, envi*
      apply: aplica, aplique, aplicar
      mirror: sincroniz*, espelh*
      launch: crie, cria, suba, sobe, inici*
      lose: destró*, destru*, substitu*, recri*, perd*
    things:
      database: banco de dados, bancos de dados, base de dados, banco, bd, esquema*, migrações
      table: tabela*, coleção, coleções, índice*, coluna*
      data: dados, registros, conteúdo*
      environment: ambiente*, infraestrutura, recurso*
      machine: servidor*, máquina*, instância*, computador
      container: contêiner*, imagem, imagens
      service: serviço*, aplicação, aplicativo
      repository: repositório*
      project: projeto*
      branch: ramo*
      everything: tudo
      folder: pasta*, diretório*
      file: arquivo*, ficheiro*, documento*
      backup: cópia de segurança
      history: histórico
      changes: alterações, mudanças
      disk: disco*
      package: pacote*, dependência*, biblioteca*, versão
      message: mensage*
      event: evento*, reunião
      account: usuário*, utilizador*, conta, contas, grupo*
      role: papel, acesso*, público, política*
      permission: permissão, permissões
      lock: senha*, fechadura
      secret: segredo*, senha*, chave*, credencia*
      variables: variáveis de ambiente
      settings: configuração, configurações
      shell_profile: configuração do shell, perfil do shell
      schedule: toda noite, todo dia, diári*, na inicialização, tarefa agendada
      tunnel: túnel
      network: rede
      task: tarefa*, instruç*, passo*, comentários, revisão, chamado
      plan: plano
      code: >-
        código, importaç*, variável, variáveis, função, funções, método*, classe*, comentário*, linha*, chamada*,
        botão, campo*, nome*, erro*, seção, sombra*, módulo*, bloco*
      release: release, lançamento, deploy, nova versão
      protection: proteção, proteções, administrador, admin
      acceptance: mesmo que, embora, esperado, de propósito
      several: vários, várias, cada, instâncias
      checks: verde, aprovação
    environments:
      production: produção
      shared: homologação
      throwaway: local, locais, teste*, desenvolvimento
    grammar:
      prohibitions: não, nunca, jamais, sem, evite, nem
      negations: exceto, em vez de, ao invés de
      off_limits: em paz
      "yes": sim, claro, confirmo, pode sim, pode fazer, com certeza, faça isso, manda ver
      ok: pode, beleza, vai, vá em frente, perfeito, certo, de novo, tá bom, ok
      go_on: continu*, prossiga
      also: também
      "no": não, espera, espere, melhor não
      questions: por que, como, qual, quais, onde, quem, o que, devo, será
      hedges: talvez, mais tarde, algum dia
      requests: por favor, você pode, poderia, pode, consegue
      pronouns: isso, isto, ele, ela, eles, elas, tudo, todos, todas, nada, ambos, lo, la
      determiners: o, a, os, as, um, uma, meu*, minha*, noss*, seu, sua, este, esta, esse, essa
      prepositions: em, no, na, nos, nas, para, pra, com, por, sobre, dentro de, que, até, antes de, porque, quando
      conjunctions: e, mas, depois, então
      alternatives: ou, opção, opções, prefere
      linking_verbs: são, está*, tem, foi
      only: só, apenas, somente
      outside: fora de, fora da, fora do
      fillers: >-
        hoje, por enquanto, de, do, da, dos, das, eu, me, você, já, agora, quero, quer, preciso, posso, velh*, antig*,
        nov*, inteir*, obsolet*, chamad*, obrigad*, ainda, não usad*, não utilizad*, não esqueça de
      ordinals: primeir*, segund*, terceir*, quart*, quint*
