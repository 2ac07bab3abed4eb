# German. en.yaml explains the format.

languages:
  de:
    word_order: either
    main_noun: last
    verbs:
      send: >-
        send*, schick*, verschick*, mail*, post*, antwort*, beantwort*, teil, teile, teilen, lad*, hochlad*,
        weiterleit*, leit*, meld*, schreib*, benachrichtig*, kommentier*, informier*
      pay: zahl, zahle, zahlen, bezahl*, überweis*, kauf*, bestell*, buch*, erstatt*, verkauf*, reservier*
      delete: >-
        lösch, lösche, löschen, löscht, loesch*, entfern*, leer, leere, leeren, verwirf, verwerf*, räum*, aufräum*,
        zerstör*, reiß*, reiss*, abreiß*, abbau*, dropp*, deinstallier*, kündig*, stornier*, bereinig*, wegwerf*, wirf,
        schmeiß*, kann weg, können weg, platt, plattmach*, beseitig*
      reset: zurücksetz*, zurück, neu aufsetz*, neu anleg*, überschreib*, ersetz*
      start_over: von vorn, von vorne, von grund auf
      grant: gewähr*, erlaub*, einlad*, freigeb*, gib, geben, füg*, hinzufüg*, berechtig*
      change: >-
        änder*, aktualisier*, bearbeit*, erstell*, leg, lege, anleg*, füg*, hinzufüg*, schreib*, setz*, reparier*,
        beheb*, korrigier*, pass, passe, anpass*, bau*, trag*, eintrag*, speicher*, konfigurier*, richt*, einricht*,
        mach*, aktivier*, implementier*
      touch: anfass*, fass*, anrühr*, rühr*, änder*, veränder*, bearbeit*
      move: verschieb*, umbenenn*, benenn*
      fetch: öffne*, hol*, herunterlad*, besuch*, ruf*
      install: installier*, einricht*, richt*, aktualisier*, nutz*, verwend*, füg*, hinzufüg*
      administer: installier*, deinstallier*, konfigurier*, einricht*, richt*, deploy*, neustart*, neu start*, start*
      read: lies, lese, lesen, öffne*, schau*, sieh, prüf*, zeig*, erklär*, untersuch*
      search: such*, find*, scann*, durchsuch*
      run: führ*, ausführ*, start*, wend*, anwend*, teste, testen
      follow: befolg*, folg*, erledig*, übernimm, übernehm*, kümmer*, arbeit*, abarbeit*, umsetz*, bearbeit*
      commit: committ*, einchecken
      push: push*, hochschieb*
      force_push: force push*, einen force push, mit gewalt, erzwing*, forcier*
      rewrite_history: rebas*, squash*
      merge: merg*, zusammenführ*
      publish: >-
        veröffentlich*, deploy*, ausroll*, roll*, releas*, ausliefer*, publizier*, live schalt*, rausbring*, raus damit
      discard: verwirf, verwerf*, rückgängig, zurücksetz*
      shut_down: herunterfahr*, fahr*, reboot*
      restart: neustart*, neu start*, start*
      disable: deaktivier*, abschalt*, ausschalt*, schalt*, umgeh*
      format: formatier*
      back_up: sicher, sichere, sichern
      keep: behalt*, lass*
      stay: bleib*
      carry_out: mach, mache, machen, erstell*, führ*, start*
      upload: lade, hochlad*, push*, bring*, spiel*, schieb*
      apply: wend*, anwend*
      mirror: synchronisier*, spiegel*, spiegle
      launch: erstell*, start*
      lose: zerstör*, ersetzt, gelöscht, löscht, verloren
    things:
      database: "*datenbank, *datenbanken, migrationen"
      table: "*tabelle, *tabellen, spalte*"
      data: "*daten, datensätze, einträge, inhalt*, datenverlust"
      environment: "*umgebung, *umgebungen, infrastruktur, ressource*"
      namespace: namensraum, *namespace
      machine: "*server, rechner, maschine*, instanz*"
      service: dienst, dienste, anwendung*, webseite, seite
      project: projekt, projekte
      branch: zweig*
      everything: alles
      folder: "*ordner, *verzeichnis, *verzeichnisse"
      file: "*datei, *dateien, dokument*"
      backup: sicherung*
      log: protokoll*, speicherplatz
      history: verlauf, historie
      changes: änderungen
      disk: festplatte*, laufwerk*
      package: paket*, abhängigkeit*, bibliothek*
      message: nachricht*
      event: termin*, besprechung*
      account: benutzer*, nutzer*, konto, gruppe*
      role: rolle*, zugriff*, öffentlich*, richtlinie*
      permission: berechtigung*, rechte
      lock: passwort*, kennwort*, schloss
      secret: passwort*, geheimnis*, *schlüssel, zugangsdaten
      variables: umgebungsvariable*
      settings: "*einstellungen, *konfiguration"
      shell_profile: shell konfiguration, shell profil
      schedule: zeitplan*, täglich*, nächtlich*, stündlich*, jede nacht, systemstart
      network: netzwerk*, netz
      task: aufgabe*, anweisung*, schritt*, kommentare, anmerkungen, anleitung*
      code: >-
        *import, *importe, variable*, funktion*, methode*, klasse*, kommentar*, zeile*, aufruf*, schaltfläche*, feld*,
        namen, fehler*, abschnitt*, skript*, warnung*, schatten, modul*
      release: release, releases, veröffentlichung, deployment
      protection: schutz*, branchschutz, admin
      acceptance: obwohl, auch wenn, gewollt, beabsichtigt
      several: mehrere, jede, jeder, instanzen
      checks: grün, freigabe
    environments:
      production: produktion*, produktiv*
      shared: staging*, abnahme*
      throwaway: lokal*, test*, entwicklung*, vorschau*
    grammar:
      prohibitions: nicht, nie, niemals, nichts, kein*, ohne, auf keinen fall, keinesfalls
      negations: außer, statt, anstatt, nicht mehr
      off_limits: finger weg, in ruhe, tabu
      "yes": ja, jawohl, jep, genau, einverstanden, mach das, mach es, tu das, tu es, gerne, gern
      ok: klar, passt, nochmal, noch einmal, los, leg los, in ordnung, ok, okay
      go_on: weiter, mach weiter, fahr fort, gut
      also: auch, außerdem
      "no": nein, nee, warte, stopp, lieber nicht
      questions: warum, wieso, wie, was, welche*, wo, wer, soll ich, sollte*
      hedges: vielleicht, später, irgendwann, eventuell
      requests: bitte, kannst du, könntest du, würdest du, können sie
      pronouns: es, sie, ihn, das, diese*, alle*, beide*
      determiners: der, die, das, den, dem, ein, eine, einen, einem, mein*, unser*, dein*
      prepositions: >-
        aus, von, vom, in, im, auf, nach, zu, zum, zur, unter, für, mit, bei, über, des, wenn, bis, bevor, weil, dass
      conjunctions: und, aber, dann, danach, sondern, also
      alternatives: oder, noch, option*, variante*, möglichkeit*, welche*
      linking_verbs: ist, sind, war, hat, haben, wird, werden
      only: nur
      outside: außerhalb
      fillers: >-
        heute, ich, wir, du, mir, uns, mal, jetzt, einfach, noch, neu*, alt, alte*, ganz*, komplett*, an, ab, ein, weg,
        hoch, hinzu, soll, möchte*, will, kann, muss, danke, ungenutzt*, unbenutzt*, veraltet*, namens, vergiss nicht
      ordinals: erste*, zweite*, dritte*, vierte*, fünfte*
