name: <name> deployment
run-name: Deploy <name> to ${{ inputs.environment }}

on:
  workflow_dispatch:
    inputs:
      environment:
        description: Where to deploy
        type: environment
        required: true
      tag:
        description: The tag of the image
        default: latest

concurrency: deploy-<name>-${{ inputs.environment }}

permissions:
  contents: read
  id-token: write

jobs:
  deploy:
    runs-on: [self-hosted, linux, deploy]
    environment:
      name: ${{ inputs.environment }}
      url: https://<name>.${{ inputs.environment }}.example.invalid
    env:
      NAMESPACE: shop-${{ inputs.environment }}
      TAG: ${{ inputs.tag }}
    steps:
      - uses: actions/checkout@v4
        with:
          sparse-checkout: charts/<name>
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.DEPLOY_ROLE }}
          aws-region: ${{ vars.REGION }}
      - id: upgrade
        name: Upgrade
        run: |
          set -euo pipefail
          aws eks update-kubeconfig --name "$NAMESPACE"
          helm upgrade --install <name> charts/<name> \
            --namespace "$NAMESPACE" \
            --values "charts/<name>/${{ inputs.environment }}.yaml" \
            --set image.tag="$TAG" \
            --wait --timeout 10m
      - name: Check its health
        run: |
          kubectl --namespace "$NAMESPACE" rollout status deployment/<name>
          status=$(curl --silent --output /dev/null --write-out '%{http_code}' \
            "https://<name>.${{ inputs.environment }}.example.invalid/health")
          case $status in
            200) echo '<name> is healthy' ;;
            *) echo "::error::<name> answered $status"; exit 1 ;;
          esac
      - name: Roll back
        if: failure() && steps.upgrade.outcome == 'success'
        run: helm rollback <name> --namespace "$NAMESPACE" --wait
