// The settings form on a plugin's page, with what the plugin has to say about its config.
import { Button, type FieldCodec, SettingsForm, SettingsFormModel } from '@deepseek-ai/dsh-client-ui-primitives'
import { Fragment, type ReactNode, useEffect, useSyncExternalStore } from 'react'
import { type ConfigFields, isWithinBounds, type NumberField } from '../config/fields.ts'
import { type RefusedKey, unusedNumber, type UnusedValue } from '../config/status.ts'
import type { BrowserHalf } from './host.ts'
import { describeBounds, Setting, typedValue, valueOf } from './setting-fields.tsx'
import { StoredSettings } from './stored-settings.ts'
import type { Translate } from './strings.ts'

/** The page opens with the plugin's string `about`, which may name `{spillFolder}`. */
export function addSettingsForm({ name: plugin, ctx, fill }: BrowserHalf, fields: ConfigFields): void {
  const entries = Object.entries(fields)
  const stored = new StoredSettings(ctx, plugin)
  const model: SettingsFormModel = new SettingsFormModel(stored, entries.map(([name, field]) => codecOf(name, field)))
  ctx.effect(() => () => model.dispose())
  const store = model.bind(() => model.shell())
  const actions = model.actions()

  /** A field's value as the form has it now, saved or not. */
  function typed(name: string): number | boolean | undefined {
    return fields[name] && (valueOf(model.field(name).text, fields[name]) ?? defaultOf(name))
  }

  /** What holds when the profile's patch file says nothing. */
  function defaultOf(name: string): number | boolean | undefined {
    const { timesMaxChars } = fields[name] as NumberField
    return (stored.getSnapshot().base?.[name] as number | boolean | undefined) ?? (timesMaxChars && timesMaxChars * Number(typed('maxChars')))
  }

  function codecOf(name: string, field: ConfigFields[string]): FieldCodec {
    function parse(text: string): ReturnType<FieldCodec['parse']> {
      const value = valueOf(text, field)
      if (value === undefined || value === defaultOf(name)) return { kind: 'clear' }
      return 'isSwitch' in field || isWithinBounds(Number(value), field) ? { kind: 'set', value } : undefined
    }
    return { field: name, format: (value) => typedValue(value, field), parse }
  }

  function Form({ t }: { t: Translate<string> }): ReactNode {
    const form = useSyncExternalStore(store.subscribe, store.getSnapshot)
    useEffect(() => stored.follow(), [])
    if (stored.getSnapshot().status === 'loading') return null
    const { file = 'cordis.patch.yml', spillFolder = '', refused = [], unused = [] } = stored.status ?? {}
    const { isConflict, message = '' } = stored.failure ?? {}

    const warning = (value: UnusedValue): ReactNode => <p key={value.key + value.detail} className="dcx-warning" role="status">{t(`unused.${value.why}`, { ...value })}</p>
    function describeRefusal({ key, reason }: RefusedKey): string {
      const field = fields[key]
      return reason ? t('form.badValue', { key, reason: field && !('isSwitch' in field) ? describeBounds(field, t) : reason }) : t('form.unknownKey', { key })
    }
    const refusal = refused.length > 0 && [t('form.refused', { file }), ...refused.map(describeRefusal)].join(' ')
    const labels = {
      unavailable: t('form.unavailable'),
      readOnly: t('form.readOnly'),
      saveFailed: isConflict ? t('form.conflict') : refusal ? t('form.mendFirst', { keys: refused.map(({ key }) => key).join(', '), file }) : t('form.saveFailed', { file, message }),
      save: t('form.save'),
      saving: t('form.saving'),
    }
    return (
      <SettingsForm labels={labels} state={form} onSave={actions.save} onDiscard={actions.discard}>
        <div className="dcx-about">
          {refusal && <p className="dcx-warning" role="alert">{refusal}</p>}
          {unused.filter(({ key }) => !fields[key]).map(warning)}
          <p>{t('about', { spillFolder })}</p>
          <p>{t('form.file', { file, otherKeys: t('otherKeys') })}</p>
        </div>
        {entries.map(([name, field]) => (
          <Fragment key={name}>
            <Setting name={name} field={field} state={model.field(name)} actions={actions} disabled={!form.writable} t={t} />
            {'isSwitch' in field || model.field(name).invalid || unusedNumber(name, typed(name), field, Number(typed('maxChars'))).map(warning)}
          </Fragment>
        ))}
        {form.failed && isConflict && (
          <Button variant="outline" className="dcx-load" onClick={actions.discard}>
            {t('form.load')}
          </Button>
        )}
      </SettingsForm>
    )
  }
  fill('plugins.bundle.config', { key: plugin }, Form)
}
