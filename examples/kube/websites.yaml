apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Website, plural: websites, shortNames: [web] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata:
              type: object
              properties:
                name: { type: string, maxLength: 63 }
            spec:
              type: object
              required: [image, domain]
              x-kubernetes-validations:
                - rule: self.tier != 'Production' || self.replicas >= 2
                  message: a site in production needs two replicas
                  fieldPath: .replicas
              properties:
                image: { type: string, minLength: 1 }
                domain:
                  type: string
                  maxLength: 253
                  x-kubernetes-validations:
                    - { rule: self == oldSelf, message: the domain cannot be changed }
                tier: { type: string, enum: [Preview, Production], default: Preview }
                replicas: { type: integer, format: int32, minimum: 0, default: 1 }
                resources:
                  type: object
                  properties:
                    limits:
                      type: object
                      additionalProperties: { x-kubernetes-int-or-string: true }
                    requests:
                      type: object
                      additionalProperties: { x-kubernetes-int-or-string: true }
            status:
              type: object
              properties:
                conditions:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      lastTransitionTime: { type: string, format: date-time }
                      message: { type: string, maxLength: 32768 }
                      observedGeneration: { type: integer, format: int64, minimum: 0 }
                      reason: { type: string, minLength: 1, maxLength: 1024 }
                      status: { type: string, enum: ["True", "False", Unknown] }
                      type: { type: string, maxLength: 316 }
