$schema: https://json-schema.org/draft/2020-12/schema
title: Customer
type: object
required: [email]
properties:
  email: { type: string, format: email }
  address: { $ref: "common.schema.json#/definitions/address" }
