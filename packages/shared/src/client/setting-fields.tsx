// The fields of a settings form. A field's label is the string of its key, and its hint that of `KEY.hint`.
import { type FieldState, type FormActions, SettingsValueField, Switch, Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { ConfigFields, NumberField, SwitchField } from '../config/fields.ts'
import { formatCount } from '../text.ts'
import { type Translate } from './strings.ts'

type Field = ConfigFields[string]

interface FieldProps<Kind> {
  name: string
  field: Kind
  state: FieldState
  actions: FormActions
  disabled: boolean
  t: Translate<string>
}

/** A value as the form shows it. One in bytes is shown in MiB, to four digits or to the whole MiB. */
export function typedValue(value: unknown, field: Field): string {
  if (value === undefined) return ''
  if ('isSwitch' in field || !field.formUnit) return String(value)
  const units = Number(value) / field.formUnit
  return String(units < 1000 ? Number(units.toPrecision(4)) : Math.round(units))
}

/** The value that a text stands for, whether or not the field allows it. Undefined where the text is empty. */
export function valueOf(text: string, field: Field): number | boolean | undefined {
  // People paste "8,000" as the hints write it, and a Chinese keyboard may type full-width digits.
  const typed = text.normalize('NFKC').trim().replace(/(?<=\d)[, ](?=\d{3}\b)/g, '')
  if (typed === '') return undefined
  if ('isSwitch' in field) return typed === 'true'
  return field.formUnit ? Math.round(Number(typed) * field.formUnit) : Number(typed)
}

export function describeBounds({ min, max }: NumberField, t: Translate<string>): string {
  if (min === undefined && max === undefined) return t('form.positive')
  return max === undefined ? t('form.atLeast', { min: formatCount(min ?? 1) }) : t('form.between', { min: formatCount(min ?? 1), max: formatCount(max) })
}

function describeDefault({ default: value, timesMaxChars, formUnit = 1 }: NumberField, t: Translate<string>): string {
  if (value !== undefined) return formatCount(value / formUnit)
  return timesMaxChars === undefined ? t('form.automatic') : t('form.timesMaxChars', { times: timesMaxChars })
}

export function Setting({ field, ...props }: FieldProps<Field>): ReactNode {
  return 'isSwitch' in field ? <SwitchSetting field={field} {...props} /> : <NumberSetting field={field} {...props} />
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
      {state.overridden && <Tag tone="neutral">{t('form.overridden')}</Tag>}
      {state.overridden && (
        <button type="button" className="dcx-link" disabled={disabled} onClick={() => actions.resetField(name)}>
          {t('form.reset')}
        </button>
      )}
      <Switch label={label} checked={state.text === 'true'} disabled={disabled} onChange={(checked) => actions.edit(name, String(checked))} />
      <p>{`${t(`${name}.hint`)} ${t('form.default', { value: t(field.default ? 'form.on' : 'form.off') })}`}</p>
    </div>
  )
}
