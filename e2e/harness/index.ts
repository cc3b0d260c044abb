export * from './home.ts'
export * from './model.ts'
export * from './run.ts'
export * from './scratch.ts'
