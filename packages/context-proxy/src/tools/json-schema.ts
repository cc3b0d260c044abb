import type { JsonSchemaNode } from '@deepseek-ai/dsh-tools'
import * as z from 'zod'

/** zod's JSON Schema, in the subset that the host accepts for outputs and can turn into types for programs. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchemaNode {
  return narrow(z.toJSONSchema(schema) as JsonSchemaNode)
}

function narrow({ type, description, enum: values, items, properties, required }: JsonSchemaNode): JsonSchemaNode {
  return {
    type,
    ...(values && { enum: values }),
    ...(items && type === 'array' && { items: narrow(items) }),
    ...(description && { description }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, property]) => [key, narrow(property)])),
      ...(required && { required }),
      additionalProperties: false,
    }),
  }
}
