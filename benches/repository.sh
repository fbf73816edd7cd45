#!/usr/bin/env bash
# Makes a GitOps repository in the folder $1: 600 applications in 6,600 files, and one cluster.
set -euo pipefail
mkdir -p "$1" && cp "$(dirname "$0")/../examples/cluster-api.yaml" "$1" && cd "$1"

# A definition with so many fields, as operators ship them.
definition() {
    printf 'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  properties:\n'
    printf '    field%d:\n      description: The kind of thing that the controller keeps in this namespace.\n      type: string\n' $(seq "$1")
}

deployment() {
    printf 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: %s\nspec:\n  selector: { matchLabels: { app: %s } }\n' "$1" "$1"
    printf '  template:\n    spec:\n      containers:\n        - name: main\n          image: example.org/%s:1.0.0\n          env:\n' "$1"
    printf '            - { name: SETTING_%d, value: "on" }\n' $(seq 40)
}

for n in $(seq 600); do
    app=apps/app$n
    mkdir -p "$app"/{base,production,chart/templates,terraform}
    deployment "app$n" > "$app/base/deployment.yaml"
    definition $((n % 10 ? 50 : 3000)) > "$app/base/definition.yaml"
    echo 'resources: [deployment.yaml, definition.yaml]' > "$app/base/kustomization.yaml"
    printf 'resources: [../base]\nnamespace: production\npatches: [{ path: patch.yaml }]\n' > "$app/production/kustomization.yaml"
    deployment "app$n" > "$app/production/patch.yaml"
    printf 'apiVersion: v2\nname: app%d\nversion: 1.0.0\n' "$n" > "$app/chart/Chart.yaml"
    printf 'setting%d: { enabled: true, tolerations: [] }\n' $(seq 100) > "$app/chart/values.yaml"
    deployment '{{ .Release.Name }}' > "$app/chart/templates/deployment.yaml"
    printf 'resource "null_resource" "step%d" {\n  triggers = { always = true }\n}\n' $(seq 50) > "$app/terraform/main.tf"
    printf 'kubectl rollout status deployment/step%d\n' $(seq 30) > "$app/deploy.sh"
    printf 'Step %d says how to run it.\n' $(seq 100) > "$app/README.md"
done
