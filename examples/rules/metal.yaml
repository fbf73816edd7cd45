format: ccm-gates/v1
platform: custom
providers: [metal, scaleway]
facts: { version: version, privateNetwork: flag }

gates:
  external-ccm:
    - { id: too-old, when: { version: "< 1.28" }, answer: false, reason: no CCM fits }
    - { id: networked, when: { privateNetwork: true }, answer: true, reason: all is in place }
    - { id: no-network, answer: false, reason: the CCM needs a private network }

tests:
  - { gate: external-ccm, when: { version: "< 1.28" }, answer: false }
  - { gate: external-ccm, providers: [metal], when: { version: ">= 1.30" }, answer: true }
