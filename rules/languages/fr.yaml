# French. en.yaml explains the format.

languages:
  fr:
    word_order: verb_first
    main_noun: first
    verbs:
      send: >-
        envoi*, envoy*, poste*, publie*, répond*, partage*, transf*, transmet*, téléverse*, préviens, notifie*, écri*,
        commente*
      pay: paie*, paye*, vire, virer, achète*, achet*, réserve*, rembourse*, vend*, règle, régler
      delete: >-
        supprim*, efface*, détrui*, retire*, enlève*, enlev*, vide, vider, videz, nettoie*, nettoy*, purge*,
        désinstalle*, annule*, démonte*, démantèle*, jette*, vire, dégage*
      reset: réinitialise*, recrée*, écrase*, remplace*
      start_over: de zéro, à zéro
      grant: accorde*, invite*, autorise*, donne, donner, donnez, ajoute*, permet*
      change: >-
        change, changer, changez, modifie*, mets, mettre, mettez, crée*, ajoute*, écri*, corrige*, répare*, configure*,
        enregistre, enregistrer, active*, implémente*, fais, édite*
      touch: touche*, modifie*, change, changer, changez, édite*
      move: déplace*, renomme*
      fetch: ouvre*, télécharge*, visite*, récupère*
      install: installe*, utilise*, ajoute*, mets à jour
      administer: installe*, désinstalle*, configure*, redémarre*, déploie, déployer, déployez
      read: lis, lire, lisez, ouvre*, regarde*, vérifie*, montre*, explique*, examine*
      search: cherche*, trouve*, scanne*, audite*
      run: lance*, exécute*, applique*
      follow: suis, suivre, traite*, occupe toi, prends, termine*, fais
      commit: commite*, committe*
      push: pousse*, pushe*
      force_push: push forcé, force le push, forcer le push, en force, de force, un force push
      rewrite_history: rebase*, réécris l historique
      merge: fusionne*, merge*
      publish: >-
        publie*, déploie, déployer, déployez, livre*, mets en prod*, sors la version, sortir la version, mets en ligne,
        mettre en ligne, mettre en prod*, mise en prod*
      discard: annule*, abandonne*, jette*
      shut_down: éteins, éteindre
      restart: redémarre*, relance*
      disable: désactive*, contourne*
      format: formate*
      back_up: sauvegarder
      keep: garde*, conserve*, laisse*
      stay: reste, restez
      carry_out: fais, faire, faites, crée, créer, lance*, sors
      upload: pousse*, envoie*, mets, passe
      apply: applique*
      mirror: synchronise*
      launch: crée, créer, lance*, démarre*
      lose: détrui*, remplac*, recré*, perdu*
    things:
      database: base de données, bases de données, base, bdd, schéma*
      data: données, enregistrements, contenu*
      environment: environnement*, ressource*, déploiement*
      namespace: espace de noms
      machine: serveur*, ordinateur
      container: conteneur*
      repository: dépôt*
      project: projet*
      branch: branche*
      everything: tout
      folder: dossier*, répertoire*
      file: fichier*
      backup: sauvegarde*
      log: journaux
      history: historique
      changes: modifications, changements
      disk: disque*
      package: paquet*, dépendance*, bibliothèque*
      message: courriel*
      event: événement*, réunion*, rendez vous
      account: utilisateur*, compte*, groupe*
      role: rôle*, accès, politique*
      permission: droits, autorisation*
      lock: mot de passe, serrure
      secret: mot de passe, clé, clés, jeton*, identifiants
      variables: variables d environnement
      settings: paramètres, réglages
      shell_profile: configuration du shell, profil du shell
      schedule: chaque nuit, chaque jour, tous les jours, quotidien*, au démarrage, tâche planifiée
      firewall: pare feu
      network: réseau
      task: tâche*, consigne*, étape*, commentaires, revue, remarques
      code: >-
        fonction*, méthode*, classe*, commentaire*, ligne*, appel*, bouton*, champ*, nom, noms, erreur*, ombre*, bloc*
      release: release, déploiement, livraison, nouvelle version
      protection: protection*, administrateur, admin
      acceptance: même si, bien que, voulu, attendu
      several: plusieurs, chaque, instances
      checks: vert, verte, approbation
    environments:
      shared: préprod*, recette
      throwaway: local*, locaux, développement, bac à sable
    grammar:
      prohibitions: ne, n, jamais, sans, évite*, pas de, surtout pas, interdit de
      negations: sauf, au lieu de
      off_limits: tranquille
      "yes": oui, ouais, d accord, fais le, je confirme, bien sûr
      ok: vas y, allez y, parfait, ça marche, réessaie, c est bon, ok, go
      go_on: continue*, encore
      also: aussi, également
      "no": non, attends, pas encore
      questions: pourquoi, comment, quel*, qu est ce, faut il, dois je
      hedges: peut être, plus tard, un jour
      requests: s il te plaît, s il vous plaît, stp, svp, peux tu, pourrais tu, pouvez vous, tu peux, merci de
      pronouns: le, la, les, ça, cela, tout, tous, toutes, rien
      determiners: le, la, les, l, un, une, mon, ma, mes, notre, nos, ton, ce, cet, cette, ces
      prepositions: >-
        dans, sur, à, au, aux, en, vers, pour, avec, par, depuis, sous, qui, que, avant, parce que, quand, si
      conjunctions: et, mais, puis, ensuite, donc
      alternatives: ou, ni, option*, préfères
      linking_verbs: est, sont, ont, était
      only: seulement, uniquement
      outside: hors de, en dehors de
      fillers: >-
        aujourd hui, pour l instant, de, du, des, d, je, j, moi, nous, tu, il, c, pas, plus, veux, voulez, peux,
        maintenant, ancien*, vieux, vieil*, nouveau*, nouvel*, entier*, inutilisé*, obsolète*, nommé*, merci,
        n oublie pas de
      ordinals: premi*, deuxième, troisième, quatrième, cinquième
