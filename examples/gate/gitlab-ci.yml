# Add this job to .gitlab-ci.yml, and replace `infra` with your folder of .tf files. It needs two
# CI/CD variables:
#   FLEETSIM_DEB_URL  where you keep the .deb that tools/package makes on Debian 12
#   GITLAB_TOKEN      a masked project access token with the Reporter role and the `api` scope
drill:
  image: debian:12-slim
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes: ["infra/**/*"]
  # Two runs at once could each add a comment.
  resource_group: drill-$CI_MERGE_REQUEST_IID
  interruptible: true
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends ca-certificates curl git python3
    - curl --fail --silent --show-error --location --output /tmp/fleetsim.deb "$FLEETSIM_DEB_URL"
    - apt-get install -y -qq --no-install-recommends /tmp/fleetsim.deb
  script:
    - fleetsim-gate infra --tolerance 5
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
