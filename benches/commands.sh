#!/usr/bin/env bash
# Times ccm-check beside jq, yq and ripgrep. Needs those (jq 1.8, yq 4), hyperfine, GNU time, and 2 GB under target/.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
root=$PWD
PATH=$root/target/release:$PATH
mkdir -p target/fleets && cd target/fleets

# The sample fleet with its clusters repeated under new names, then edited by a jq filter.
grow() {
    jq --indent 4 --argjson count "$1" '
        (.items | map(select(.kind == "Cluster"))) as $clusters
        | .items |= [range($count) as $n | $clusters[$n % ($clusters | length)] | .metadata.name = "c\($n)"]
            + map(select(.kind != "Cluster"))
        | '"${2:-.}" "$root/tests/data/sample-fleet.json"
}

if [ ! -e made ]; then
    cp "$root"/tests/data/sample-fleet.{json,yaml} .
    grow 10000 > 10k.json
    grow 100000 > 100k.json
    jq -c . 10k.json > one-line.json
    yq -p json -o yaml --yaml-compact-seq-indent . 10k.json > 10k.yaml
    jq -c '.items[]' 10k.json | yq -p json -o yaml . > stream.yaml
    mkdir -p files && csplit -s -z -n 5 -f files/ -b %05d.yaml stream.yaml '/^---$/' '{*}'
    # 1,000 datacenters, 200 incompatibilities and 1,000 versions, so that few clusters are alike.
    grow 10000 '
        .items |= [to_entries[] | .key as $n | .value |
            if .kind == "Cluster" then .spec.cloud.dc += "-\($n % 125)" | .spec.version = "1.\(28 + $n % 4).\($n % 251)"
            elif .kind == "Seed" then .spec.datacenters |= ([range(125) as $i | with_entries(.key += "-\($i)")] + [.] | add)
            elif .kind == "KubermaticConfiguration" then .spec.versions.providerIncompatibilities = [range(200) |
                {version: "1.\(28 + . % 4).\(.)", condition: "always", operation: ["SUPPORT", "UPGRADE", "CREATE"][. % 3]}]
            end]' > varied.json
    for n in $(seq 1000); do echo ---; sed "s/edge/edge$n/g" "$root/examples/cluster-api.yaml"; done > cluster-api.yaml
    jq --indent 4 -n -f "$root/benches/running.jq" > running.json
    jq -n -f "$root/benches/class.jq" > class.json
    "$root/benches/repository.sh" repository
    # A cluster-info dump in which another pod has logged 300 MB.
    {
        cat "$root/tests/data/situations/causes/real-healthy.txt"
        echo '==== START logs for container web of pod default/web ===='
        seq -f 'I0104 18:03:16.631233 1 server.go:143] request %.0f took longer than it should have' 3500000
    } > logs.txt
    touch made
fi

race() { hyperfine --shell=none --ignore-failure --warmup 1 --min-runs 5 --style none --export-markdown - "$@" 2> /dev/null; }
fields='[.metadata.name, .spec.version, .spec.cloud.dc, .spec.features]'
check='ccm-check check -o json'

race "$check sample-fleet.yaml" "$check sample-fleet.json" 'ccm-check query migration --provider aws' \
    "jq -c '.items[] | $fields' sample-fleet.json" "yq '.items[] | $fields' sample-fleet.yaml"
for file in 10k.json one-line.json varied.json; do race "$check $file" "jq -c '.items[] | $fields' $file"; done
race "$check 10k.yaml" "yq '.items[] | $fields' 10k.yaml"
for file in stream.yaml cluster-api.yaml; do race "$check $file" "yq '$fields' $file"; done
race "$check files" "sh -c \"yq '$fields' files/*\""
for file in 10k.json varied.json; do
    race "ccm-check check $file"{,' --target-version 1.31',' -o '{json,sarif,markdown}} "ccm-check plan $file"{,' -o json'}
done
race "ccm-check check 10k.json" "ccm-check runbook 10k.json --to-kkp 2.31"{,' -o json',' -o markdown'}
race 'ccm-check doctor running.json' "jq -c '.items[] | select(.kind == \"Node\") | .metadata.name' running.json"
race 'ccm-check doctor logs.txt' 'rg -c cloud-provider logs.txt'
race 'ccm-check check repository' 'rg -c cloud-provider repository'
race "$check $root/examples/cluster-api.yaml" "ccm-check doctor $root/examples/running/stuck-nodes.yaml" \
    "ccm-check rules "{test,lint}" $root/rules/kkp.yaml" 'ccm-check rules matrix' 'ccm-check policy'
race "$check class.json" "$check 10k.json" "$check 100k.json"
for call in 'check '{10k.json,one-line.json,100k.json,10k.yaml,cluster-api.yaml} 'doctor running.json'; do
    size=$(($(wc -c < "${call#* }") / 1024))
    command time --quiet --format "$call: $size KiB, peak memory %M KiB" ccm-check $call -o json > /dev/null || true
done
