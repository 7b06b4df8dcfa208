# The contract that every version of the data must meet. Edit it, and keep it in git.
#   kind     number, boolean, date, category or text
#   format   day-first or month-first; for numbers the decimal mark, point or comma.
#            It holds for a file that does not prove its own.
#   unit     what a number is counted in, such as $ or sqft. 35% is 0.35.
#   unparsed blank, to keep the row of a cell that cannot be read
#   missing  more values that mean "no value", such as [-200]
#   order    a category's levels from low to high
# Rules that you add set aside the rows that break them:
#   min: 0    max: 120    allowed: [a, b]    required: true    unique: true
# `seen` is drafted and rejects no row. It is how a changed unit or a blank column is noticed.
# After an intended change in the data, `fairfit redraft` renews it and keeps your edits.
format: 2
columns:
  house_id:
    kind: category
  area:
    kind: number
    format: point
    seen: {range: ['40', '160'], sizes: [59.0, 92.0, 140.0]}
  rooms:
    kind: number
    format: point
    seen: {range: ['2', '6']}
  town:
    kind: category
    seen: {levels: [Ash, Birch, Cedar]}
  garden:
    kind: number
    format: point
    seen: {blank: 0.1, range: ['10', '300'], sizes: [29.0, 160.0, 280.0]}
  price:
    kind: number
    format: point
    seen: {range: ['100000', '390000'], sizes: [120000.0, 200000.0, 360000.0]}
  sold:
    kind: date
    seen: {range: [2022-01, 2023-05]}
  note:
    kind: text
  street:
    kind: category
  lift:
    kind: boolean
  lat:
    kind: number
    format: point
    seen: {range: ['40', '40.98'], sizes: [40.0, 41.0, 41.0]}
  lon:
    kind: number
    format: point
    seen: {range: ['40.06', '40.99'], sizes: [40.0, 41.0, 41.0]}
