name: mcplint
description: Lint MCP server settings, and show what a change lets an agent reach.
branding:
  icon: shield
  color: gray-dark

inputs:
  paths:
    description: Files and folders to check, one to a line.
    default: .
  fail-on:
    description: The lowest severity that fails, if not the configured one (error, warning or note).
    default: ""
  baseline:
    description: A baseline file. Findings that it lists do not fail.
    default: ""
  sarif-file:
    description: Where to write a SARIF report, for code scanning.
    default: ""
  diff-ref:
    description: >-
      The commit to compare grants with. By default, the one that the pull request is built on.
      Leave it empty for no comparison.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on-widen:
    description: Set to true to fail when a grant is wider, or cannot be compared.
    default: "false"
  strict:
    description: Set to true to fail unless every change to a grant is shown to allow less.
    default: "false"
  accept-locked:
    description: Set to true to pass what the change also adds to mcplint.lock, whose owner reviews it.
    default: "false"

# Inputs reach the scripts as variables, so that none is ever read as shell code.
runs:
  using: composite
  steps:
    - name: Install mcplint
      shell: bash
      run: |
        python3 -I -m venv "$RUNNER_TEMP/mcplint"
        "$RUNNER_TEMP/mcplint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Check MCP settings
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=(--annotate ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${BASELINE:+"--baseline=$BASELINE"})
        if [ -n "$SARIF_FILE" ]; then arguments+=(--format=sarif "--output=$SARIF_FILE"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$PATHS"
        "$RUNNER_TEMP/mcplint/bin/mcplint" check "${arguments[@]}"

    - name: Compare grants
      if: ${{ !cancelled() && inputs.diff-ref != '' }}
      shell: bash
      env:
        REF: ${{ inputs.diff-ref }}
        FAIL_ON_WIDEN: ${{ inputs.fail-on-widen }}
        STRICT: ${{ inputs.strict }}
        ACCEPT_LOCKED: ${{ inputs.accept-locked }}
      run: |
        gate=
        if [[ "$FAIL_ON_WIDEN" = [Tt][Rr][Uu][Ee] ]]; then gate=--fail-on-widen; fi
        case "$STRICT" in
          [Tt][Rr][Uu][Ee]) gate=--strict ;;
          [Ff][Aa][Ll][Ss][Ee] | "") ;;
          *) echo "::error::The input strict must be true or false." && exit 2 ;;
        esac
        accept=
        if [[ "$ACCEPT_LOCKED" = [Tt][Rr][Uu][Ee] ]]; then accept=--accept-locked; fi

        # Outside a pull request, these are all empty.
        IFS=: read -r listed_base target head approved < <(python3 -I -c '
        import json, os
        with open(os.environ.get("GITHUB_EVENT_PATH") or os.devnull, "rb") as file:
            event = json.loads(file.read() or "{}")
        pull = event.get("pull_request") or {}
        base, head = pull.get("base", {}), pull.get("head", {})
        # A label stays through later pushes. Only the event that sets it names the commit.
        label = event.get("label", {}).get("name") if event.get("action") == "labeled" else None
        approved = "yes" if label == "mcplint-approved" else ""
        print(base.get("sha", ""), base.get("ref", ""), head.get("sha", ""), approved, sep=":")
        ')

        say() { printf '\n%s\n' "$2" >>"$GITHUB_STEP_SUMMARY" && echo "::$1::$2"; }
        give_up() {
          if [ -n "$gate" ]; then say error "$1" && exit 2; fi
          say warning "$1" && exit 0
        }
        commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        # The first argument applies to a shallow clone only, so that a full one stays full.
        fetch() {
          local depth=
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=$1; fi
          git fetch --quiet --no-tags ${depth:+"$depth"} -- origin "$2" && commit_of FETCH_HEAD
        }
        # A shallow clone hides HEAD's parents from most commands, but the commit lists them.
        parent() { git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | sed -n "$1p"; }

        no_base="mcplint could not fetch the commit to compare with."
        no_base+=" Set fetch-depth: 0 on actions/checkout, or set diff-ref to a commit that exists."
        if [ "$REF" != "$listed_base" ]; then
          base=$(commit_of "$REF" || fetch --depth=1 "$REF") || give_up "$no_base"
        elif [ -n "$head" ] && [ "$(parent 2)" = "$head" ]; then
          # GitHub's test merge. The base that the event lists can be older than its first parent.
          base=$(commit_of "$(parent 1)" || fetch --depth=1 "$(parent 1)") || give_up "$no_base"
        else
          tip=$(fetch --unshallow "refs/heads/$target" || commit_of "refs/remotes/origin/$target") &&
            [ "$(git rev-parse --is-shallow-repository)" = false ] &&
            base=$(git merge-base "$tip" HEAD) || give_up "$no_base"
          git merge-base --is-ancestor "$head" HEAD 2>/dev/null ||
            give_up "The checkout does not hold this pull request. Set ref on actions/checkout to its head."
        fi

        status=0
        "$RUNNER_TEMP/mcplint/bin/mcplint" diff --format=markdown ${gate:+"$gate"} ${accept:+"$accept"} \
          -- "$base" >"$RUNNER_TEMP/mcplint-grants.md" || status=$?
        tee -a "$GITHUB_STEP_SUMMARY" <"$RUNNER_TEMP/mcplint-grants.md"
        if [ "$status" = 0 ]; then
          exit 0
        elif [ -z "$gate" ]; then
          say warning "mcplint could not compare all grants."
        elif [ -n "$approved" ] && [[ "$head" = "$(commit_of HEAD)" || "$head" = "$(parent 2)" ]]; then
          say notice "The label mcplint-approved lets the grants of $head pass."
        elif [ -n "$accept" ]; then
          say error "This change of grants needs a review. To ask for one, run mcplint lock, and commit the file."
          exit "$status"
        else
          again="If it is there from an earlier commit, remove it first."
          say error "This change of grants needs a review. To accept it, add the label mcplint-approved. $again"
          exit "$status"
        fi
