# clvet as a gate in GitLab CI: four shards on runners with the same GPU, joined into one results file.
# Copy it to .gitlab-ci.yml, and set the two variables and the runners' tag. clvet must be on the runners' PATH.

variables:
  DEVICE: NVIDIA # part of a name that `clvet devices` shows
  BASELINE: baseline.csv # made by `clvet run --device ... --baseline baseline.csv --update-baseline`, and committed

stages: [test, report]

clvet:
  stage: test
  tags: [gpu]
  parallel: 4
  script:
    - >-
      clvet run --device "$DEVICE" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --baseline "$BASELINE"
      --output "shard-$CI_NODE_INDEX.json" --junit junit.xml
  artifacts:
    when: always
    paths: [shard-*.json]
    reports:
      junit: junit.xml

clvet-merge:
  stage: report
  tags: [gpu]
  when: always
  script:
    - clvet merge shard-*.json --output results.json --gate
  artifacts:
    when: always
    paths: [results.json]
