- insert:
    - id: dsh-context-proxy
      name: dsh-context-proxy
