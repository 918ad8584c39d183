version: "2"

run:
  # Otherwise it fails while another checkout on the machine is being linted.
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars

  exclusions:
    # Not every exported name needs a comment, nor every Close a check.
    presets: [comments, std-error-handling]
    rules:
      # Tests, and packages for tests such as postgrestest, may import anything.
      - path: _test\.go$|internal/.*test/
        linters: [depguard]

  settings:
    staticcheck:
      # The defaults, less the check against naming an embedded field, which often reads better.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback

    # Imports point down this list, and never along a line of it.
    #
    #   server, demo
    #   web, api (and templates, which they may import)
    #   usecase
    #   sweep, live, kiosk, metrics
    #   board, interlock, agent, notify, webhook, feed, transfer, books, report, privacy, promise, backup
    #   handover, client
    #   booking, lease, queue, recovery, fairuse, outage, training, question, station, sso, billing, push
    #   account, instrument, facility
    #   audit
    #   timeline
    #   postgres, sheet, outbound
    #   precondition
    #   refusal, id, chore
    #
    # Each rule guards one line: only the packages after its "!" may import it. So a new package
    # can import nothing of Leasebook's until it has been given its place.
    depguard:
      rules:
        assembly:
          files: ["**/{internal,templates}/**"]
          deny:
            - pkg: example.com/leasebook/internal/server
            - pkg: example.com/leasebook/internal/demo
        surfaces:
          files: ["**/{internal,templates}/**", "!**/internal/{server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/web$
            - pkg: example.com/leasebook/internal/api
        templates:
          files: ["**/internal/**", "!**/internal/{web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/templates
        usecases:
          files: ["**/internal/**", "!**/internal/{web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/usecase
        background:
          files: ["**/internal/**", "!**/internal/{usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/sweep
            - pkg: example.com/leasebook/internal/live
            - pkg: example.com/leasebook/internal/kiosk
            - pkg: example.com/leasebook/internal/metrics
        reactions:
          files: ["**/internal/**", "!**/internal/{sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/board
            - pkg: example.com/leasebook/internal/interlock
            - pkg: example.com/leasebook/internal/agent
            - pkg: example.com/leasebook/internal/notify
            - pkg: example.com/leasebook/internal/webhook
            - pkg: example.com/leasebook/internal/feed
            - pkg: example.com/leasebook/internal/transfer$
            - pkg: example.com/leasebook/internal/books
            - pkg: example.com/leasebook/internal/report
            - pkg: example.com/leasebook/internal/privacy
            - pkg: example.com/leasebook/internal/promise
            - pkg: example.com/leasebook/internal/backup
        handover:
          files: ["**/internal/**", "!**/internal/{board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/handover
            - pkg: example.com/leasebook/internal/client
        subjects:
          files: ["**/internal/**", "!**/internal/{handover,client,board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/booking
            - pkg: example.com/leasebook/internal/lease
            - pkg: example.com/leasebook/internal/queue
            - pkg: example.com/leasebook/internal/recovery
            - pkg: example.com/leasebook/internal/fairuse
            - pkg: example.com/leasebook/internal/outage
            - pkg: example.com/leasebook/internal/training
            - pkg: example.com/leasebook/internal/question
            - pkg: example.com/leasebook/internal/station
            - pkg: example.com/leasebook/internal/sso
            - pkg: example.com/leasebook/internal/billing
            - pkg: example.com/leasebook/internal/push
        records:
          files: ["**/internal/**", "!**/internal/{booking,lease,queue,recovery,fairuse,outage,training,question,station,sso,billing,push,handover,client,board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/account
            - pkg: example.com/leasebook/internal/instrument
            - pkg: example.com/leasebook/internal/facility
        audit:
          files: ["**/internal/**", "!**/internal/{account,instrument,facility,booking,lease,queue,recovery,fairuse,outage,training,question,station,sso,billing,push,handover,client,board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/audit
        timeline:
          files: ["**/internal/**", "!**/internal/{audit,account,instrument,facility,booking,lease,queue,recovery,fairuse,outage,training,question,station,sso,billing,push,handover,client,board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/timeline
        database:
          files: ["**/internal/**", "!**/internal/{timeline,audit,account,instrument,facility,booking,lease,queue,recovery,fairuse,outage,training,question,station,sso,billing,push,handover,client,board,interlock,agent,notify,webhook,feed,transfer,books,report,privacy,promise,backup,sweep,live,kiosk,metrics,usecase,web,api,server,demo}/**"]
          deny:
            - pkg: example.com/leasebook/internal/postgres$
            - pkg: example.com/leasebook/internal/sheet
            - pkg: example.com/leasebook/internal/outbound
        words:
          files: ["**/internal/{refusal,id,chore}/**"]
          deny:
            - pkg: example.com/leasebook
        surfaces-have-no-database:
          files: ["**/internal/{web,api}/**"]
          deny:
            - pkg: github.com/jackc/pgx
              desc: a handler calls a use case
        handover-has-no-sql:
          files: ["**/internal/handover/**"]
          deny:
            - pkg: database/sql
              desc: SQL belongs in a subject's store.go

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/leasebook]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
