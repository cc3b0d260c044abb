import { WHY_UNUSED } from '../config/status.ts'

export type Strings = Record<'en' | 'zh', Record<string, string>>

/** Gives a string in the page's language, with `{name}` filled in from `values`. */
export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

/** The settings form needs a label and a hint for each of a plugin's fields. */
export type FieldKey<Fields> = `${keyof Fields & string}${'' | '.hint'}`

export const figure = (value: number): string => value.toLocaleString('en-US')

const en = {
  expired: 'Expired',
  expiredWhy: 'This file has expired or was deleted.',
  changed: 'This file has changed since the model read it. Its lines are shown as they are now, and may not be the ones that were hidden.',
  openAtLine: 'Open at line {line}',
  loading: 'Loading…',
  readFailed: 'The file could not be read.',
  linesGone: 'The file no longer has these lines.',
  moreChars: '[{count} more characters]',
  'gap.one': '[… line {first} …]',
  'gap.many': '[… lines {first}-{last} …]',
  'unfold.start': 'Show the first {count} lines',
  'unfold.start.short': 'First {count}',
  'unfold.end': 'Show the last {count} lines',
  'unfold.end.short': 'Last {count}',
  'unfold.all': 'Show all of it',
  search: 'Search',
  'search.none': 'No matches',
  'search.place': '{place} of {count}',
  'search.previous': 'Previous match',
  'search.next': 'Next match',
  copyPath: 'Copy path',
  copied: 'Copied',
  notCopied: 'Not copied',
  close: 'Close',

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
  'form.file': 'These settings are saved in {file}. The other keys ({otherKeys}) are set by hand there. Saving here keeps them, but DSH drops any comments in this plugin’s config.',
  'form.unavailable': 'DSH has no settings to show for this plugin. If it is switched on, check your profile’s cordis.patch.yml for a mistake.',
  'form.readOnly': 'These settings are read-only here.',
  'form.refused': 'DSH has refused this plugin’s config, and the earlier one is still in use. Look in {file}.',
  'form.unknownKey': 'There is no key called {key}.',
  'form.badValue': 'The value of {key} is not allowed: {reason}',
  'form.mendFirst': 'Nothing was saved. First correct {keys} in {file}.',
  'form.conflict': 'Nothing was saved, because these settings were changed elsewhere.',
  'form.load': 'Load the new values',
  'form.saveFailed': 'DSH could not save to {file}: {message}',
  'unused.belowMaxChars': WHY_UNUSED.belowMaxChars,
  'unused.aboveLimit': WHY_UNUSED.aboveLimit,
  'unused.notAFolder': WHY_UNUSED.notAFolder,
  'form.save': 'Save',
  'form.saving': 'Saving…',
}

export type SharedKey = keyof typeof en
export type SharedTranslate = Translate<SharedKey>

const zh: Record<SharedKey, string> = {
  expired: '已过期',
  expiredWhy: '此文件已过期或已被删除。',
  changed: '模型读取之后，此文件已被修改。这里显示的是它现在的内容，可能与当时省略的行不同。',
  openAtLine: '在第 {line} 行打开',
  loading: '加载中…',
  readFailed: '无法读取此文件。',
  linesGone: '文件中已没有这些行。',
  moreChars: '[还有 {count} 个字符]',
  'gap.one': '[… 第 {first} 行 …]',
  'gap.many': '[… 第 {first}-{last} 行 …]',
  'unfold.start': '展开前 {count} 行',
  'unfold.start.short': '前 {count} 行',
  'unfold.end': '展开后 {count} 行',
  'unfold.end.short': '后 {count} 行',
  'unfold.all': '全部展开',
  search: '搜索',
  'search.none': '无匹配',
  'search.place': '第 {place} 处，共 {count} 处',
  'search.previous': '上一处匹配',
  'search.next': '下一处匹配',
  copyPath: '复制路径',
  copied: '已复制',
  notCopied: '复制失败',
  close: '关闭',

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
  'form.file': '这些设置保存在 {file} 中。其他配置项（{otherKeys}）需在该文件中手动设置。在此保存会保留它们，但 DSH 会删去本插件配置中的注释。',
  'form.unavailable': 'DSH 无法显示本插件的设置。如果插件已启用，请检查所用 profile 的 cordis.patch.yml 是否有误。',
  'form.readOnly': '此处的设置为只读。',
  'form.refused': 'DSH 拒绝了本插件的配置，目前仍在使用之前的配置。请检查 {file}。',
  'form.unknownKey': '没有名为 {key} 的配置项。',
  'form.badValue': '{key} 的值无效：{reason}',
  'form.mendFirst': '未保存。请先在 {file} 中改正 {keys}。',
  'form.conflict': '未保存，因为这些设置已在别处被修改。',
  'form.load': '载入新的值',
  'form.saveFailed': 'DSH 无法保存到 {file}：{message}',
  'unused.belowMaxChars': '{key} 小于 maxChars，因此实际使用 {detail}。',
  'unused.aboveLimit': '{key} 超过了 DSH 单条结果的上限，因此实际使用 {detail}。',
  'unused.notAFolder': '{key} 无法使用，因为 {detail} 不是文件夹。输出将改存到 DSH 的临时存储中。',
  'form.save': '保存',
  'form.saving': '保存中…',
}

export const SHARED_STRINGS: Strings = { en, zh }
