# yaml-language-server: $schema=node_modules/truegreen/schemas/config.json
# Every key is optional.
version: 1

# What "everything" means. With no suites, it is the whole Playwright config.
# suites:
#   default:
#     args: [--project=chromium]
#   admin:
#     folder: packages/admin
#     env: { LOCALE: de }

# Places where the app runs, for `truegreen run --profile NAME`.
# profiles:
#   production:
#     baseUrl: https://example.com
#     tier: production
#     readOnly: true
#     harmless: [POST /api/login]

# Variables whose values are hidden wherever they turn up. They may also come from .env.local.
# secrets: [ADMIN_PASSWORD]

# Which tests get an evidence pack: on-failure, always, or required (a gap then blocks).
# evidence: always

# The suites that `truegreen verify --fresh` requires.
# fresh:
#   suites: [default, admin]

# What was promised, for `truegreen gate`. `truegreen init requirement` prints a file to start from.
# requirements: requirements
# gate:
#   flaky: approve

# Green tests teach `truegreen heal` what their locators find. To turn that off:
# heal:
#   learn: false

# Files whose changes should not make a receipt stale.
# source:
#   exclude: [infra, '**/*.log']
