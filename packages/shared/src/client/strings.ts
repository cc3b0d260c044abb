export type Strings = Record<'en' | 'zh', Record<string, string>>

/** Gives a string in the page's language, with `{name}` filled in from `values`. */
export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

/** The settings form needs a label and a hint for each of a plugin's fields. */
export type FieldKey<Fields> = `${keyof Fields & string}${'' | '.hint'}`

const en = {
  expired: 'Expired',
  expiredWhy: 'This file has expired or was deleted.',
  openAtLine: 'Open at line {line}',

  'form.default': 'Default: {value}.',
  'form.timesMaxChars': '{times} × maxChars',
  'form.automatic': 'automatic',
  'form.on': 'on',
  'form.off': 'off',
  'form.atLeast': 'Enter a whole number, {min} or more.',
  'form.between': 'Enter a whole number from {min} to {max}.',
  'form.positive': 'Enter a number above 0.',
  'form.overridden': 'Changed',
  'form.reset': 'Reset to default',
  'form.unavailable': 'The plugin is not running, so it has no settings to show.',
  'form.readOnly': 'These settings are read-only here.',
  'form.saveFailed': 'DSH did not save these values. A patch file of higher rank may set them, or they changed elsewhere.',
  'form.save': 'Save',
  'form.saving': 'Saving…',
}

export type SharedKey = keyof typeof en

const zh: Record<SharedKey, string> = {
  expired: '已过期',
  expiredWhy: '此文件已过期或已被删除。',
  openAtLine: '在第 {line} 行打开',

  'form.default': '默认：{value}。',
  'form.timesMaxChars': 'maxChars 的 {times} 倍',
  'form.automatic': '自动',
  'form.on': '开',
  'form.off': '关',
  'form.atLeast': '请输入不小于 {min} 的整数。',
  'form.between': '请输入 {min} 到 {max} 之间的整数。',
  'form.positive': '请输入大于 0 的数。',
  'form.overridden': '已修改',
  'form.reset': '恢复默认',
  'form.unavailable': '插件未运行，没有可显示的设置。',
  'form.readOnly': '此处的设置为只读。',
  'form.saveFailed': 'DSH 没有保存这些值。它们可能由优先级更高的补丁文件设定，或已在别处被修改。',
  'form.save': '保存',
  'form.saving': '保存中…',
}

export const SHARED_STRINGS: Strings = { en, zh }
