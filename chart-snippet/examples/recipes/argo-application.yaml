# A chart that includes "waiter.hook".
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  destination: {name: in-cluster, namespace: prod}
  source:
    repoURL: https://git.example.com/shop.git
    targetRevision: main
    path: chart
    helm:
      valuesObject:
        waiter:
          image: {repository: registry.example.com/waiter}
          report: {jobStatus: true}  # puts the summary into the sync's result
  syncPolicy:
    automated: {prune: true}  # what is left unpruned keeps its mark, and is still waited for
    retry:
      limit: 2
      refresh: true  # or a fix waits until the broken commit has used up its retries
