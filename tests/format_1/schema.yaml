# The contract that every version of the data must meet. Edit it, and keep it in git.
#   kind     number, boolean, date, category or text
#   format   day-first or month-first; for numbers the decimal mark, point or comma
#   missing  more values that mean "no value", such as [-200]
#   order    a category's levels from low to high
# Rules that you add set aside the rows that break them:
#   min: 0    max: 120    allowed: [a, b]    required: true    unique: true
# `seen` is drafted and rejects no row. It is how a changed unit or a blank column is noticed.
# After an intended change in the data, `fairfit redraft` renews it and keeps your edits.
format: 1
columns:
  house_id:
    kind: category
  area:
    kind: number
    format: point
    seen: {range: ['43.8', '164.1'], sizes: [58.7, 92.2, 142.0]}
  rooms:
    kind: number
    seen: {range: ['1', '7']}
  town:
    kind: category
    seen: {levels: [Ash, Birch, Cedar]}
  garden:
    kind: number
    format: point
    seen: {blank: 0.1, range: ['1', '299'], sizes: [28.6, 159.0, 282.0]}
  price:
    kind: number
    format: point
    seen: {range: ['88410', '435510'], sizes: [116000.0, 196000.0, 362000.0]}
  sold:
    kind: date
    seen: {range: ['2022-01-13', '2023-05-05']}
  note:
    kind: text
  street:
    kind: category
  lift:
    kind: boolean
  lat:
    kind: number
    format: point
    seen: {range: ['40.003', '40.997'], sizes: [40.0, 40.6, 41.0]}
  lon:
    kind: number
    format: point
    seen: {range: ['40', '40.997'], sizes: [40.1, 40.6, 41.0]}
