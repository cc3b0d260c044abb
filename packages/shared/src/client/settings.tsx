// The settings form on a plugin's page. A field's label is the string of its key, and its hint that of `KEY.hint`.
import {
  type FieldCodec,
  type FieldState,
  type FormActions,
  SettingsForm,
  SettingsFormModel,
  SettingsValueField,
  Switch,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useSyncExternalStore } from 'react'
import { type ConfigFields, isWithinBounds, type NumberField, type SwitchField } from '../config/fields.ts'
import type { BrowserHalf } from './host.ts'
import type { Translate } from './strings.ts'

interface FieldProps<Field> {
  name: string
  field: Field
  state: FieldState
  actions: FormActions
  disabled: boolean
  t: Translate<string>
}

export function addSettingsForm({ name: plugin, ctx, fill }: BrowserHalf, fields: ConfigFields): void {
  const entries = Object.entries(fields)
  const codecs = entries.map(([name, field]) => ('isSwitch' in field ? switchCodec(name, field) : numberCodec(name, field)))
  const model = new SettingsFormModel(ctx.configForms.get(plugin), codecs)
  ctx.effect(() => () => model.dispose())
  const store = model.bind(() => ({ form: model.shell(), states: entries.map(([name]) => model.field(name)) }))
  const actions = model.actions()

  function Form({ t }: { t: Translate<string> }): ReactNode {
    const { form, states } = useSyncExternalStore(store.subscribe, store.getSnapshot)
    const labels = {
      unavailable: t('form.unavailable'),
      readOnly: t('form.readOnly'),
      saveFailed: t('form.saveFailed'),
      save: t('form.save'),
      saving: t('form.saving'),
    }
    return (
      <SettingsForm labels={labels} state={form} onSave={actions.save} onDiscard={actions.discard}>
        {entries.map(([name, field], index) => {
          const props = { name, state: states[index]!, actions, disabled: !form.writable, t }
          return 'isSwitch' in field ? <SwitchSetting key={name} field={field} {...props} /> : <NumberSetting key={name} field={field} {...props} />
        })}
      </SettingsForm>
    )
  }
  fill('plugins.bundle.config', { key: plugin }, Form)
}

function numberCodec(name: string, field: NumberField): FieldCodec {
  const { formUnit } = field
  return {
    field: name,
    format: (value) => (typeof value === 'number' ? String(value / (formUnit ?? 1)) : ''),
    parse(text: string): ReturnType<FieldCodec['parse']> {
      // People paste "8,000" as the hints write it, and a Chinese keyboard may type full-width digits.
      const digits = text.normalize('NFKC').trim().replace(/(?<=\d)[, ](?=\d{3}\b)/g, '')
      if (digits === '') return { kind: 'clear' }
      const value = formUnit ? Math.round(Number(digits) * formUnit) : Number(digits)
      return isWithinBounds(value, field) ? { kind: 'set', value } : undefined
    },
  }
}

function switchCodec(name: string, field: SwitchField): FieldCodec {
  return {
    field: name,
    format: String,
    parse: (text) => (text === String(field.default) ? { kind: 'clear' } : { kind: 'set', value: !field.default }),
  }
}

const figure = (value: number): string => value.toLocaleString('en-US')

function describeDefault({ default: value, timesMaxChars, formUnit = 1 }: NumberField, t: Translate<string>): string {
  if (value !== undefined) return figure(value / formUnit)
  return timesMaxChars === undefined ? t('form.automatic') : t('form.timesMaxChars', { times: timesMaxChars })
}

function describeBounds({ min, max }: NumberField, t: Translate<string>): string {
  if (min === undefined && max === undefined) return t('form.positive')
  return max === undefined ? t('form.atLeast', { min: figure(min ?? 1) }) : t('form.between', { min: figure(min ?? 1), max: figure(max) })
}

function NumberSetting({ name, field, state, actions, disabled, t }: FieldProps<NumberField>): ReactNode {
  const [byDefault, bounds] = [describeDefault(field, t), describeBounds(field, t)]
  return (
    <SettingsValueField
      {...state}
      id={`dcx-setting-${name}`}
      label={`${t(name)} · ${name}`}
      hint={`${t(`${name}.hint`)} ${t('form.default', { value: byDefault })} ${bounds}`}
      placeholder={byDefault}
      invalidLabel={bounds}
      overriddenLabel={t('form.overridden')}
      resetLabel={t('form.reset')}
      numeric
      disabled={disabled}
      onEdit={(text) => actions.edit(name, text)}
      onReset={() => actions.resetField(name)}
    />
  )
}

function SwitchSetting({ name, field, state, actions, disabled, t }: FieldProps<SwitchField>): ReactNode {
  const label = `${t(name)} · ${name}`
  return (
    <div className="dcx-switch">
      <span>{label}</span>
      <Switch label={label} checked={state.text === 'true'} disabled={disabled} onChange={(checked) => actions.edit(name, String(checked))} />
      <p>{`${t(`${name}.hint`)} ${t('form.default', { value: t(field.default ? 'form.on' : 'form.off') })}`}</p>
    </div>
  )
}
