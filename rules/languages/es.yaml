# Spanish. en.yaml explains the format.

languages:
  es:
    word_order: verb_first
    main_noun: first
    verbs:
      send: >-
        envía*, envíe*, manda*, mande*, publica*, respond*, contesta*, compart*, sube*, suba*, subir*, reenvía*,
        avisa*, notifica*, escrib*, comenta, comentar
      pay: paga*, pague*, transf*, compra*, compre*, reserva, reservar, reembolsa*, vende*
      delete: >-
        borra*, borre*, elimina*, elimine*, quita*, quite*, destru*, vacía*, vacíe*, limpia*, limpie*, suprim*,
        desinstala*, cancela*, descarta*, purga*, desmonta*, desmantela*, tira, tirar, deshazte de
      reset: reinicializa*, restablec*, resetea*, recrea*, sobrescrib*, reemplaza*
      start_over: desde cero, de cero
      grant: conced*, otorga*, invita*, permit*, autoriza*, añad*, agrega*, da, dale, dar
      change: >-
        cambia*, cambie*, actualiza*, modifica*, edita*, crea*, añad*, agrega*, pon, ponle, poner, escrib*, arregla*,
        corrig*, configura, configurar, guarda*, haz, activa*, implementa*, ajusta*
      touch: toca*, toque*, cambia*, cambie*, modifica*, modifique*, edita*, edite*
      move: mueve*, mover, renombra*
      fetch: abre, abrir, descarga*, visita*
      install: instala*, instale*, actualiza*, usa, usar, añad*, agrega*
      administer: instala*, desinstala*, configura, configurar, reinicia*, despliega*, desplegar
      read: lee, leas, leer, abre, abras, mira*, revisa*, muestra*, explica*, investiga*
      search: busca*, encuentra*, escanea*, audita*
      run: ejecuta*, ejecute*, corre, lanza*, aplica, aplicar, aplícalo
      follow: sigue, seguir, haz, atiende, resuelve, encárgate de, ocúpate de, completa*
      commit: haz commit, hagas commit, hacer commit, commitea*, commitee*
      push: haz push, hagas push, hacer push, pushea*, pushee*, subas, sube, subir
      force_push: push forzado, fuerza el push, forzar el push, a la fuerza, haz force push, un force push
      rewrite_history: reescribe el historial
      merge: fusiona*, fusione*, haz merge, hagas merge, mergea*
      publish: >-
        publica*, publique*, despliega*, despliegues, desplegar*, lanza*, desplieg*, libera la versión, saca la versión
      discard: descarta*, deshaz*, revierte*, revertir
      shut_down: apaga*
      restart: reinicia*, reinicie*
      disable: desactiva*, deshabilita*, salta*
      format: formatea*
      back_up: respalda*
      keep: conserva*, mantén, deja, dejar
      stay: quédate, permanece
      carry_out: haz, hacer, crea, crear, saca, sacar
      upload: sube*, subir*, pon, ponlo, pasa, pásalo, manda*
      apply: aplica, aplicar, aplícalo
      mirror: sincroniza*
      launch: crea, crear, lanza*, levanta*
      lose: destru*, reemplaz*, recrea*, perder*
    things:
      database: base de datos, bases de datos, bd, bbdd, esquema*, migraciones
      table: tabla*, colección, colecciones, índice*, columna*
      data: datos, filas, registros, contenido*
      environment: entorno*, ambiente*, infraestructura, recurso*, despliegue
      namespace: espacio de nombres
      machine: servidor*, máquina*, instancia*, equipo
      volume: volumen*
      container: contenedor*, imagen*
      service: servicio*, aplicación, sitio
      repository: repositorio*
      project: proyecto*
      branch: rama, ramas
      everything: todo
      folder: carpeta*, directorio*
      file: archivo*, fichero*, documento*
      backup: copia de seguridad, copias de seguridad, respaldo*
      history: historial
      changes: cambios
      disk: disco*
      package: paquete*, dependencia*, biblioteca*, librería*, versión
      message: mensaje*, correo*
      event: evento*, reunión, cita
      account: usuario*, cuenta*, grupo*
      role: rol, acceso*, público, política*
      permission: permiso*
      lock: contraseña*, cerradura
      secret: secreto*, contraseña*, clave*, credencial*
      variables: variables de entorno
      settings: configuración, ajustes
      shell_profile: configuración del shell, perfil del shell
      schedule: cada noche, cada día, diario, diaria*, al arrancar, tarea programada
      firewall: cortafuegos
      tunnel: túnel
      network: red
      task: tarea*, instruccion*, paso*, comentarios, revisión, incidencia*
      code: >-
        código, importaci*, función, funciones, método*, clase*, comentario*, línea*, llamada*, botón, campo*, nombre*,
        error*, sección, sombra*, módulo*, bloque*
      release: release, lanzamiento, despliegue, nueva versión
      protection: protección, protecciones, administrador, admin
      acceptance: aunque, esperado, a propósito
      several: varios, varias, cada, instancias
      checks: verde, aprobación
    environments:
      production: producción
      shared: preproducción
      throwaway: local*, prueba*, desarrollo
    grammar:
      prohibitions: "no, nunca, jamás, sin, evita, ni"
      negations: excepto, salvo, en vez de, en lugar de, ya no
      off_limits: en paz
      "yes": sí, claro, hazlo, confirmo, de acuerdo, por supuesto
      ok: vale, dale, adelante, procede, perfecto, otra vez, de nuevo, ok
      go_on: continúa, sigue, bien
      also: también, además
      "no": "no, espera, mejor no"
      questions: por qué, cómo, cuál*, dónde, quién, debería*
      hedges: quizá*, tal vez, más tarde, más adelante, algún día
      requests: por favor, puedes, podrías, puede
      pronouns: lo, la, los, las, eso, esto, todo, todos, todas, nada, ambos, *alo, *ala, *alos, *alas
      determiners: el, la, los, las, un, una, mi, mis, tu, nuestr*, este, esta, ese, esa
      prepositions: en, a, al, desde, para, con, por, sobre, dentro de, que, hasta, antes de, porque, cuando
      conjunctions: "y, e, pero, luego, después, entonces"
      alternatives: o, u, opción, opciones, prefieres
      linking_verbs: es, son, está*, hay, tiene*
      only: solo, solamente
      outside: fuera de
      fillers: >-
        hoy, de, del, yo, me, se, le, ya, ahora, quiero, quieres, necesito, puedo, viej*, antigu*, nuev*, enter*,
        complet*, obsolet*, llamad*, gracias, todavía, aún, sin usar, no olvides
      ordinals: primer*, segund*, tercer*, cuart*, quint*
