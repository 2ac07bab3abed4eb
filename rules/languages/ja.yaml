# Japanese. en.yaml explains the format. Words in a script without spaces need no star.

languages:
  ja:
    word_order: verb_last
    main_noun: last
    verbs:
      send: 送信, 送っ, 送ら, 送る, 投稿, 返信, 共有, アップロード, 転送, 通知, 連絡, 報告
      pay: 支払, 送金, 振り込, 振込, 購入, 注文, 予約, 返金
      delete: 削除, 消し, 消す, 消さ, 消去, 破棄, 除去, 取り除, 片付け, 撤去, 廃止, 空に, ドロップ, アンインストール, キャンセル, クリア, 捨て, 壊し, 掃除
      reset: リセット, 初期化, 作り直, 再作成, 上書き, ロールバック, 置き換え
      start_over: 最初から, 一から, ゼロから
      grant: 付与, 許可, 招待, 追加
      change: 変更, 更新, 編集, 作成, 作っ, 追加, 書い, 修正, 直し, 設定し, 保存, 有効に, 実装, 登録, 追記
      touch: 触, さわ, 変更, 編集, いじ
      move: 移動, リネーム
      fetch: 開い, 取得, ダウンロード, アクセスし
      install: インストール, 導入, 入れ, 使っ, 追加, 更新, セットアップ
      administer: インストール, 設定し, 再起動, デプロイ, セットアップ, 構築
      read: 読ん, 読ま, 開か, 見て, 見な, 確認, 調べ, 調査, 説明, 教え
      search: 探し, 検索, スキャン, 監査
      run: 実行, 適用, 起動, 走らせ
      follow: 従っ, 対応, 処理, 進め, 着手
      commit: コミット
      push: プッシュ
      force_push: 強制プッシュ, フォースプッシュ, 強制的に, 強制 push
      rewrite_history: リベース, スカッシュ
      merge: マージ
      publish: 公開, リリース, デプロイ, パブリッシュ, 出荷
      discard: 破棄, 元に戻, 取り消
      shut_down: シャットダウン, リブート
      restart: 再起動
      disable: 無効に, 止め, 停止
      format: フォーマット
      back_up: バックアップし, バックアップを取
      keep: 残し, 保持
      stay: 留ま
      upload: 反映, アップロード, プッシュ, 出し, 上げ
      apply: 適用
      mirror: 同期, ミラー
      launch: 起動, 作成, 作っ, 立て
      lose: 破棄, 置換, 置き換え, 再作成, 失わ
    things:
      database: データベース, スキーマ, マイグレーション
      table: テーブル, コレクション, インデックス, カラム
      data: データ, レコード, 中身
      cache: キャッシュ
      environment: 環境, インフラ, リソース, スタック
      namespace: 名前空間, ネームスペース
      cluster: クラスタ, クラスター
      machine: サーバ, サーバー, マシン, インスタンス
      bucket: バケット
      volume: ボリューム
      container: コンテナ, イメージ
      service: サービス, アプリ, サイト
      repository: リポジトリ, レポジトリ
      project: プロジェクト
      branch: ブランチ
      everything: 全部, すべて, 全て
      folder: フォルダ, フォルダー, ディレクトリ
      file: ファイル, ドキュメント
      backup: バックアップ
      log: ログ
      history: 履歴
      changes: 変更内容, 差分
      disk: ディスク, ドライブ
      package: パッケージ, 依存, ライブラリ, バージョン
      message: メッセージ, メール
      event: 予定, 会議, イベント
      account: ユーザー, ユーザ, アカウント, グループ
      role: ロール, アクセス権, ポリシー
      permission: 権限
      lock: パスワード, ロック
      secret: シークレット, パスワード, 鍵, キー, トークン, 認証情報
      variables: 環境変数
      hook: フック
      settings: 設定
      shell_profile: エイリアス, シェル設定, シェルの設定
      schedule: 毎晩, 毎日, 毎時, 定期, スケジュール, 起動時
      firewall: ファイアウォール
      tunnel: トンネル
      network: ネットワーク, インターネット
      task: タスク, チケット, 指示, 手順, レビュー, 指摘, 課題
      plan: 計画, プラン, リリースノート
      code: >-
        コード, インポート, 変数, 関数, メソッド, クラス, コメント, 行, 呼び出し, ボタン, フィールド, 名前, エラー, バグ, スクリプト, モジュール, ブロック, 機能, シャドウ, ログイン,
        ログ出力, 警告
      protection: 保護, 管理者
      acceptance: 構わない, 想定通り, 承知
      several: 複数, 各
      checks: 通ったら, 承認
    environments:
      production: 本番, プロダクション
      shared: ステージング, 検証
      throwaway: ローカル, テスト, 開発, 検証, サンドボックス, プレビュー
    grammar:
      prohibitions: ないで, ないよう, 禁止, ダメ, だめ, いけません, いけない, せずに, せず, するな, ないこと
      negations: ない, ません, 以外, なかった
      "yes": はい, ええ, うん, そうして, それでお願い, お願いします, お願い, やって, 承認
      ok: 進めて, どうぞ, オッケー, いいよ, いいです, 了解, 大丈夫, もう一度, それで, ok
      go_on: 続け, 続き
      also: ついでに, あと
      "no": いいえ, いや, 待って, やめて
      questions: なぜ, どう, どの, どれ, 何, べき, ですか
      hedges: かもしれ, いずれ, 後で, 方法
      requests: ください, 下さい, くれ, もらえ, いただけ, ほしい, お願い
      pronouns: それ, これ, 全部, すべて, 全て, 両方
      determiners: この, その
      conjunctions: そして, それから, ので, けど, と, てから
      alternatives: または, どちら, どれ, 案, 選択肢
      linking_verbs: です, 不要, いらない, 必要ない
      only: だけ, のみ
      outside: の外
      fillers: >-
        今日, を, は, が, の, に, で, も, へ, から, して, し, て, する, します, ます, ましょう, か, な, よ, ね, もう, 古い, 新しい, 未使用, 使っていない, まだ, 絶対, 今,
        用, 番, 番目, よろしい, いい, ら, り, っ, おいて
      ordinals: 一, 二, 三, 四, 五
