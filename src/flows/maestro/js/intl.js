// QuickJS has no `Intl`, and ignores the arguments of `toLocaleString`. This adds both for American and British English.
// Any other locale or option throws, because a wrongly formatted text would fail a later step for no visible reason.

/** @typedef {Record<string, any>} Options */

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const DATE_FIELDS = ["weekday", "year", "month", "day"];
const TIME_FIELDS = ["hour", "minute", "second"];
const NUMERIC_DATE = { year: "numeric", month: "numeric", day: "numeric" };
const NUMERIC_TIME = { hour: "numeric", minute: "numeric", second: "numeric" };

/** @type {(what: string) => never} */
function unsupported(what) {
  throw new RangeError(`tapsight cannot format with ${what}; build the text in the script instead`);
}

/** @type {(locales: string | string[] | undefined) => boolean} */
function isBritish(locales) {
  const locale = String([locales].flat()[0] ?? "en-US");
  if (!/^(default|en|en-US|en-GB)$/i.test(locale)) unsupported(`the locale ${locale}`);
  return /GB$/i.test(locale);
}

/** @type {(options: Options, patterns: Record<string, RegExp>) => void} Throws unless each option matches its pattern. */
function checkOptions(options, patterns) {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !patterns[name]?.test(value)) unsupported(`${name}: ${value}`);
  }
}

/** @type {(number: number, isPadded: boolean) => string} */
const twoDigitsIf = (number, isPadded) => String(number).padStart(isPadded ? 2 : 1, "0");

/** @type {(date: Date, options: Options, british: boolean) => string} The date's UTC fields are the ones to print. */
function dateText(date, { weekday, year, month, day }, british) {
  const yearText = year && String(date.getUTCFullYear()).slice(year === "2-digit" ? -2 : 0);
  const weekdayText = weekday && WEEKDAYS[date.getUTCDay()].slice(0, weekday === "short" ? 3 : undefined);
  if (day && !month && (year || weekday)) unsupported("a day and no month");
  if (weekday && !day && (year || month)) unsupported("a weekday and no day");
  if (month === "long" || month === "short") {
    const shortLength = british && date.getUTCMonth() === 8 ? 4 : 3;
    const monthText = MONTHS[date.getUTCMonth()].slice(0, month === "short" ? shortLength : undefined);
    const dayText = day && twoDigitsIf(date.getUTCDate(), day === "2-digit");
    if (!british) {
      const monthAndDay = [monthText, dayText].filter(Boolean).join(" ");
      return [weekdayText, monthAndDay, yearText].filter(Boolean).join(day ? ", " : " ");
    }
    // Versions of the locale's data disagree about the comma.
    if (weekday && year) unsupported("both a weekday and a year in en-GB");
    return [weekdayText, dayText, monthText, yearText].filter(Boolean).join(" ");
  }
  // British dates are padded, unless only one of the day and the month asks for that.
  const padsBoth = british && Boolean(month && (day || year)) && ![month, day].includes("2-digit");
  const monthText = month && twoDigitsIf(date.getUTCMonth() + 1, month === "2-digit" || padsBoth);
  const dayText = day && twoDigitsIf(date.getUTCDate(), day === "2-digit" || padsBoth);
  const numbers = british ? [dayText, monthText, yearText] : [monthText, dayText, yearText];
  if (british && weekday && day) unsupported("a weekday and a numeric month in en-GB");
  return [weekdayText, numbers.filter(Boolean).join("/")].filter(Boolean).join(", ");
}

/** @type {(date: Date, options: Options, british: boolean) => string} */
function timeText(date, { hour, minute, second, hour12 }, british) {
  if (!hour && !minute && !second) return "";
  if (!hour || !minute) unsupported("a time that lacks the hour or the minute");
  if (british ? hour12 : hour12 === false) return otherClockText(date, hour, Boolean(second), british);
  const hours = date.getUTCHours();
  const hourText = british
    ? twoDigitsIf(hours, hour === "2-digit" || [minute, second].includes("numeric"))
    : twoDigitsIf(hours % 12 || 12, hour === "2-digit");
  return hourText + minutesText(date, Boolean(second)) + (british ? "" : ` ${hours < 12 ? "AM" : "PM"}`);
}

/** @type {(date: Date, hasSeconds: boolean) => string} */
const minutesText = (date, hasSeconds) =>
  `:${twoDigitsIf(date.getUTCMinutes(), true)}${hasSeconds ? `:${twoDigitsIf(date.getUTCSeconds(), true)}` : ""}`;

/** @type {(date: Date, hour: string, hasSeconds: boolean, british: boolean) => string} The clock that the locale does not use. */
function otherClockText(date, hour, hasSeconds, british) {
  const hours = date.getUTCHours();
  if (!british) return twoDigitsIf(hours, true) + minutesText(date, hasSeconds);
  return `${twoDigitsIf(hours % 12 || 12, hour === "2-digit")}${minutesText(date, hasSeconds)} ${hours < 12 ? "am" : "pm"}`;
}

/** @type {(options: Options, british: boolean) => Options} Replaces `dateStyle` and `timeStyle` with their fields. */
function withStyles({ dateStyle, timeStyle, ...fields }, british) {
  /** @type {Record<string, Options>} */
  const dateStyles = {
    full: { ...NUMERIC_DATE, weekday: "long", month: "long" },
    long: { ...NUMERIC_DATE, month: "long" },
    medium: { ...NUMERIC_DATE, month: "short" },
    short: { ...NUMERIC_DATE, year: british ? "numeric" : "2-digit" },
  };
  const time = timeStyle && { ...NUMERIC_TIME, second: timeStyle === "medium" ? "numeric" : undefined };
  return { ...fields, ...dateStyles[dateStyle], ...time };
}

/** @type {(date: Date, locales: any, given: Options | undefined, needed: string[], defaults: Options) => string} */
function formatDate(date, locales, given = {}, needed, defaults) {
  const digits = /^(numeric|2-digit)$/;
  checkOptions(given, {
    ...Object.fromEntries(["year", "day", ...TIME_FIELDS].map((name) => [name, digits])),
    weekday: /^(long|short)$/,
    month: /^(long|short|numeric|2-digit)$/,
    hour12: /^(true|false)$/,
    timeZone: /^(UTC|GMT|Etc\/UTC)$/i,
    dateStyle: /^(full|long|medium|short)$/,
    timeStyle: /^(medium|short)$/,
  });
  if (Number.isNaN(date.getTime())) return "Invalid Date";
  const british = isBritish(locales);
  const options = withStyles(given, british);
  if (!needed.some((name) => options[name])) Object.assign(options, defaults);
  const shown = new Date(date.getTime() - (options.timeZone ? 0 : date.getTimezoneOffset() * 60_000));
  const parts = [dateText(shown, options, british), timeText(shown, options, british)];
  if (parts[1] && options.weekday && !options.day) unsupported("a weekday and a time, and no day");
  return parts.filter(Boolean).join(options.month === "long" ? " at " : ", ");
}

/** @type {(number: number, locales: any, options?: Options) => string} */
function formatNumber(number, locales, options = {}) {
  const count = /^1?\d$/;
  checkOptions(options, {
    style: /^(decimal|percent|currency)$/,
    currency: /^(USD|EUR|GBP)$/,
    useGrouping: /^(true|false)$/,
    minimumIntegerDigits: count,
    minimumFractionDigits: count,
    maximumFractionDigits: count,
  });
  const { style = "decimal", currency, useGrouping = true, minimumIntegerDigits = 1 } = options;
  /** @type {Record<string, string>} */
  const signs = { USD: isBritish(locales) ? "US$" : "$", EUR: "€", GBP: "£" };
  /** @type {Record<string, number[]>} */
  const usualDigits = { decimal: [0, 3], percent: [0, 0], currency: [2, 2] };
  const [usualMin, usualMax] = usualDigits[style];
  const min = options.minimumFractionDigits ?? Math.min(usualMin, options.maximumFractionDigits ?? usualMin);
  const max = options.maximumFractionDigits ?? Math.max(usualMax, min);
  // Shifting the decimal text rounds 1.005 up, as ICU does. Multiplying would not.
  const [mantissa, exponent] = Math.abs(number).toExponential().split("e");
  const units = Math.round(Number(`${mantissa}e${Number(exponent) + max + (style === "percent" ? 2 : 0)}`));
  if (!Number.isSafeInteger(units)) unsupported(`the number ${number}`);
  if (style === "currency" && !currency) unsupported("no currency");
  const allDigits = String(units).padStart(max + minimumIntegerDigits, "0");
  const whole = allDigits.slice(0, allDigits.length - max);
  const fraction = allDigits.slice(whole.length).replace(/0+$/, "").padEnd(min, "0");
  return [
    number < 0 ? "-" : "",
    style === "currency" ? signs[currency] : "",
    useGrouping ? whole.replace(/\B(?=(\d{3})+$)/g, ",") : whole,
    fraction && `.${fraction}`,
    style === "percent" ? "%" : "",
  ].join("");
}

const ALL_FIELDS = [...DATE_FIELDS, ...TIME_FIELDS];

/** @type {(prototype: object, name: string, format: (self: any, locales: any, options?: Options) => string) => void} */
function replaceMethod(prototype, name, format) {
  Reflect.set(
    prototype,
    name,
    /** @this {any} @param {any} locales @param {Options} [options] */ function (locales, options) {
      return format(this, locales, options);
    },
  );
}

replaceMethod(Date.prototype, "toLocaleDateString", (date, locales, options) =>
  formatDate(date, locales, options, DATE_FIELDS, NUMERIC_DATE),
);
replaceMethod(Date.prototype, "toLocaleTimeString", (date, locales, options) =>
  formatDate(date, locales, options, TIME_FIELDS, NUMERIC_TIME),
);
replaceMethod(Date.prototype, "toLocaleString", (date, locales, options) =>
  formatDate(date, locales, options, ALL_FIELDS, { ...NUMERIC_DATE, ...NUMERIC_TIME }),
);
replaceMethod(Number.prototype, "toLocaleString", (number, locales, options) =>
  formatNumber(Number(number), locales, options),
);

// These are functions and not classes, because scripts call them with and without `new`.

/** @type {(locales: any, options?: Options) => object} */
function DateTimeFormat(locales, options) {
  return { format: (date = Date.now()) => formatDate(new Date(date), locales, options, ALL_FIELDS, NUMERIC_DATE) };
}

/** @type {(locales: any, options?: Options) => object} */
function NumberFormat(locales, options) {
  return { format: (/** @type {unknown} */ number) => formatNumber(Number(number), locales, options) };
}

Object.assign(globalThis, { Intl: { DateTimeFormat, NumberFormat } });
