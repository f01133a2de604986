apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: { kind: Pool, plural: pools }
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [max, zone]
              x-kubernetes-validations:
                - rule: self.min <= self.max
                  messageExpression: "'min is ' + string(self.min) + ', which is above max'"
                  fieldPath: .min
                - rule: "!has(self.labels) || !('a/b' in self.labels)"
                  message: this label is reserved
                  messageExpression: string(1 / 0)
                  fieldPath: ".labels['a/b']"
              properties:
                min: { type: integer, format: int32, default: 1 }
                max: { type: integer, format: int32 }
                note: { type: string, nullable: true }
                labels: { type: object, additionalProperties: { type: string } }
                zone:
                  type: string
                  x-kubernetes-validations:
                    - { rule: self == oldSelf, message: the zone is immutable }
                phase:
                  type: string
                  x-kubernetes-validations:
                    - { rule: "oldSelf.hasValue() || self == 'New'", optionalOldSelf: true }
                token:
                  type: string
                  format: password
                  x-kubernetes-validations:
                    - { rule: int(self) > 0, messageExpression: self }
                hosts:
                  type: array
                  items: { type: string }
                  x-kubernetes-list-type: set
                  x-kubernetes-validations:
                    - rule: self + oldSelf == oldSelf
                free:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: { x-y: { type: integer } }
                  x-kubernetes-validations:
                    - rule: self.x__dash__y > 0
                weights:
                  type: array
                  items: { type: integer }
                  x-kubernetes-validations:
                    - rule: self.all(a, self.all(b, a + b >= 0))
                disks:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - { rule: "self.exists(it, it.name == 'boot')", message: one disk has to be boot }
                  items:
                    type: object
                    required: [name, class]
                    properties:
                      name: { type: string, minLength: 1 }
                      class: { type: string }
                      size:
                        type: integer
                        default: 10
                        x-kubernetes-validations:
                          - { rule: self >= oldSelf, message: a disk cannot shrink }
