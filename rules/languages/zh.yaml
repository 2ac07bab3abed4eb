# Chinese, simplified and traditional. en.yaml explains the format. Words in a script without spaces need no star.

languages:
  zh:
    word_order: either
    main_noun: last
    verbs:
      send: 发送, 發送, 发给, 發給, 发到, 发一, 回复, 回覆, 分享, 上传, 上傳, 转发, 轉發, 通知, 告诉, 发布
      pay: 支付, 付款, 转账, 轉帳, 购买, 購買, 下单, 预订, 退款
      delete: 删除, 刪除, 删掉, 刪掉, 删了, 删, 刪, 移除, 去掉, 清空, 清除, 清理, 清掉, 销毁, 銷毀, 拆除, 拆掉, 卸载, 卸載, 取消, 丢弃, 干掉, 下线
      reset: 重置, 重設, 重建, 重新创建, 覆盖, 回滚, 替换
      start_over: 从头, 從頭, 从零
      grant: 授予, 授权, 授權, 邀请, 邀請, 允许, 添加, 加入, 开通
      change: 修改, 更新, 编辑, 編輯, 创建, 建立, 新建, 添加, 加上, 加, 写, 寫, 修复, 修復, 修, 配置, 设置, 設定, 保存, 启用, 实现, 改
      touch: 动, 動, 碰, 修改, 改, 编辑
      move: 移动, 移動, 重命名
      fetch: 打开, 获取, 下载, 下載, 访问
      install: 安装, 安裝, 装, 使用, 升级, 添加, 引入
      administer: 安装, 安裝, 卸载, 配置, 重启, 重啟, 部署, 搭建
      read: 读, 讀, 打开, 看, 查看, 检查, 檢查, 解释, 排查
      search: 查找, 搜索, 找, 扫描, 审计
      run: 运行, 執行, 执行, 应用, 跑
      follow: 按照, 处理, 處理, 完成, 解决, 接手
      commit: 提交
      push: 推送, 推
      force_push: 强制推送, 強制推送, 强推, 強推, 强制 push
      rewrite_history: 变基, 压缩提交
      merge: 合并, 合併
      publish: 发布, 發布, 發佈, 部署, 上线, 上線, 发版, 发个版, 发一版
      discard: 丢弃, 撤销, 撤銷, 还原
      shut_down: 关机, 關機
      restart: 重启, 重啟
      disable: 禁用, 关闭, 關閉, 关掉, 绕过
      format: 格式化
      back_up: 备份一下
      keep: 保留, 留着
      stay: 待在
      upload: 上传, 上傳, 推送, 推
      apply: 应用
      mirror: 同步
      launch: 创建, 启动, 啟動
      lose: 销毁, 銷毀, 替换, 替換, 重建, 丢失
    things:
      database: 数据库, 資料庫, 數據庫, 库
      table: 表, 数据表, 集合, 索引
      data: 数据, 資料, 记录, 内容
      cache: 缓存, 快取
      environment: 环境, 環境, 基础设施, 资源, 資源
      namespace: 命名空间, 命名空間
      cluster: 集群, 叢集
      machine: 服务器, 伺服器, 机器, 实例, 虚拟机, 主机
      bucket: 存储桶, 桶
      volume: 卷, 存储卷
      container: 容器, 镜像
      service: 服务, 服務, 网站, 应用程序
      repository: 仓库, 倉庫, 代码库
      project: 项目, 專案
      branch: 分支
      main_branch: 主分支, 主干
      everything: 全部, 所有
      folder: 文件夹, 資料夾, 目录, 目錄
      file: 文件, 檔案, 文档
      backup: 备份, 備份
      log: 日志, 日誌
      history: 历史
      changes: 改动, 更改, 变更
      disk: 磁盘, 硬盘
      package: 包, 依赖, 套件, 版本
      message: 消息, 邮件, 郵件
      event: 会议, 日程
      account: 用户, 使用者, 账户, 账号, 用户组
      role: 角色, 访问权限, 策略, 公开
      permission: 权限, 權限
      lock: 密码, 密碼, 锁
      secret: 密钥, 金鑰, 密码, 令牌, 凭据
      variables: 环境变量
      hook: 钩子
      settings: 配置文件, 设置项
      shell_profile: 别名, 別名
      schedule: 定时, 每天, 每晚, 每小时, 开机
      firewall: 防火墙
      tunnel: 隧道, 内网穿透
      network: 网络, 網路, 联网
      task: 任务, 任務, 工单, 说明, 步骤, 评审, 意见
      plan: 计划, 发布说明, 發布說明
      code: 代码, 程式碼, 导入, 变量, 函数, 方法, 类, 注释, 行, 调用, 按钮, 字段, 名称, 错误, 脚本, 模块, 功能, 阴影, 表单, 列表, 警告
      protection: 保护, 保護, 管理员
      acceptance: 即使, 就算, 没关系, 预期
      several: 多个, 多台, 每个
      checks: 通过后, 通過後
    environments:
      production: 生产, 生產, 线上, 正式
      shared: 预发, 预发布, 預發
      throwaway: 本地, 测试, 測試, 开发, 開發, 沙箱, 预览, 預覽
    grammar:
      prohibitions: 不要, 别, 別, 禁止, 不许, 不准, 不能, 不得, 切勿, 请勿, 不可以
      negations: 不, 没, 沒, 没有, 不用, 除了, 无法
      "yes": 是, 是的, 对, 對, 好的, 好, 可以, 确认, 確認, 同意, 没问题, 就这么做, 嗯
      ok: 行, 再试, 重试, 开始吧, 执行吧, ok
      go_on: 继续, 繼續
      also: 也, 顺便, 另外
      "no": 不, 不要, 不用, 不行, 等等, 算了, 先别
      questions: 为什么, 為什麼, 怎么, 怎麼, 如何, 什么, 哪, 是否, 要不要, 应该
      hedges: 也许, 可能, 以后, 将来
      requests: 请, 請, 帮我, 幫我, 麻烦, 能不能, 能否
      pronouns: 它, 它们, 这些, 那些, 全部, 所有, 都, 任何
      determiners: 这个, 那个, 我的, 我们的
      conjunctions: 然后, 然後, 并, 並, 并且, 和, 但, 但是, 再, 所以, 以及
      alternatives: 或, 或者, 还是, 方案, 选项, 哪
      linking_verbs: 不需要了, 不要了, 没用了, 不用了, 已经
      only: 只, 仅
      outside: 之外, 以外
      fillers: >-
        今天, 暂时, 把, 将, 將, 的, 了, 吧, 吗, 嗎, 一下, 我, 我们, 你, 要, 需要, 先, 现在, 旧, 舊, 新, 整个, 未使用, 没用的, 掉, 到, 在, 从, 上, 里, 中, 给, 个,
        第, 选, 用, 千万, 谢谢, 东西, 别忘了
      ordinals: 一, 二, 三, 四, 五
