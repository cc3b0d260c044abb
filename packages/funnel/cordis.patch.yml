- insert:
    - id: dsh-funnel
      name: dsh-funnel
