# Lints MCP server settings, and shows what a change lets an agent reach.
#
#   MCPLINT_SOURCE         What pip installs: a git URL or a wheel. Required.
#   MCPLINT_FAIL_ON        error, warning or note, if not the configured severity.
#   MCPLINT_BASELINE       A baseline file. Findings that it lists do not fail.
#   MCPLINT_FAIL_ON_WIDEN  "true" fails the job when a grant is wider, or cannot be compared.
#   MCPLINT_STRICT         "true" fails it unless every change to a grant is shown to allow less.
#   MCPLINT_ACCEPT_LOCKED  "true" passes what the change also adds to mcplint.lock.
#
# The job has no `rules`, so it joins the pipelines that the project already has. A rule for merge
# requests would start a pipeline with this job alone, and failing tests would not stop a merge.
mcplint:
  stage: test
  image: python:3.13
  before_script:
    - venv=$(mktemp -d)
    - python3 -I -m venv "$venv"
    - '"$venv/bin/pip" install --quiet "${MCPLINT_SOURCE:?set it to a git URL or a wheel of mcplint}"'
  script:
    - |
      gate=
      if [[ "${MCPLINT_FAIL_ON_WIDEN:-}" = [Tt][Rr][Uu][Ee] ]]; then gate=--fail-on-widen; fi
      case "${MCPLINT_STRICT:-}" in
        [Tt][Rr][Uu][Ee]) gate=--strict ;;
        [Ff][Aa][Ll][Ss][Ee] | "") ;;
        *) echo "MCPLINT_STRICT must be true or false." && exit 2 ;;
      esac
      accept=
      if [[ "${MCPLINT_ACCEPT_LOCKED:-}" = [Tt][Rr][Uu][Ee] ]]; then accept=--accept-locked; fi

      commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
      # The first argument applies to a shallow clone only, so that a full one stays full.
      fetch() {
        local depth=
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=$1; fi
        git fetch --quiet --no-tags ${depth:+"$depth"} -- origin "$2" && commit_of FETCH_HEAD
      }
      merge_base_with() {
        tip=$(fetch --unshallow "refs/heads/$1" || commit_of "refs/remotes/origin/$1") &&
          [ "$(git rev-parse --is-shallow-repository)" = false ] &&
          git merge-base "$tip" HEAD
      }
      # Prints nothing for a tag or the default branch.
      find_base() {
        # Only merged results and merge trains have the first, and there the second is too old.
        local known=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
        if [ -n "$known" ]; then
          commit_of "$known" || fetch --depth=1 "$known"
        elif [ -n "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}" ]; then
          merge_base_with "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        elif [ -n "${CI_COMMIT_BRANCH:-}" ] && [ "$CI_COMMIT_BRANCH" != "$CI_DEFAULT_BRANCH" ]; then
          merge_base_with "$CI_DEFAULT_BRANCH"
        fi
      }

      # The diff comes first, and writes outside the checkout, so that it sees the commit untouched.
      report=$(mktemp)
      say() { printf '\n%s\n' "$1" >>"$report"; }
      diff_status=0
      if ! base=$(find_base); then
        say 'mcplint could not fetch the commit to compare with. Set the variable GIT_DEPTH to "0".'
        diff_status=2
      elif [ -z "$base" ]; then
        say "Grants are not compared for a tag or the default branch."
      else
        "$venv/bin/mcplint" diff --format=markdown ${gate:+"$gate"} ${accept:+"$accept"} \
          -- "$base" >"$report" || diff_status=$?
        if [ -n "$gate" ] && [ "$diff_status" != 0 ]; then
          say "This change of grants needs a review, and no label accepts it on GitLab."
          say 'With MCPLINT_ACCEPT_LOCKED set to "true", run mcplint lock, and commit the file.'
        fi
      fi

      status=0
      "$venv/bin/mcplint" check --format=gitlab --output=gl-code-quality-report.json \
        ${MCPLINT_FAIL_ON:+"--fail-on=$MCPLINT_FAIL_ON"} \
        ${MCPLINT_BASELINE:+"--baseline=$MCPLINT_BASELINE"} || status=$?
      rm -f mcplint-grants.md
      tee mcplint-grants.md <"$report"
      if [ -n "$gate" ] && [ "$status" = 0 ]; then status=$diff_status; fi
      exit "$status"
  artifacts:
    when: always
    expose_as: MCP grants
    paths:
      - mcplint-grants.md
    reports:
      codequality: gl-code-quality-report.json
