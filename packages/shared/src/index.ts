export * from './layout.ts'
export * from './notice.ts'
export * from './services.ts'
