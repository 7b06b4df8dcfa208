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
  Order:
    kind: number
    seen: {range: ['0', '3000']}
  PID:
    kind: number
    seen: {range: ['520000000', '930000000'], sizes: [530000000.0, 540000000.0, 920000000.0]}
  MS SubClass:
    kind: number
    seen: {range: ['20', '190'], sizes: [20.0, 50.0, 160.0]}
  MS Zoning:
    kind: category
    seen: {levels: [C (all), FV, RH, RL, RM]}
  Lot Frontage:
    kind: number
    seen: {blank: 0.1672, range: ['21', '190'], sizes: [32.0, 68.0, 110.0]}
  Lot Area:
    kind: number
    seen: {range: ['1000', '71000'], sizes: [3200.0, 9400.0, 17000.0]}
  Street:
    kind: category
    seen: {levels: [Grvl, Pave]}
  Alley:
    kind: category
    seen: {blank: 0.9324, levels: [Grvl, Pave]}
  Lot Shape:
    kind: category
    seen: {levels: [IR1, IR2, IR3, Reg]}
  Land Contour:
    kind: category
    seen: {levels: [Bnk, HLS, Low, Lvl]}
  Utilities:
    kind: category
    seen: {levels: [AllPub]}
  Lot Config:
    kind: category
    seen: {levels: [Corner, CulDSac, FR2, FR3, Inside]}
  Land Slope:
    kind: category
    seen: {levels: [Gtl, Mod, Sev]}
  Neighborhood:
    kind: category
    seen: {levels: [Blmngtn, Blueste, BrDale, BrkSide, ClearCr, CollgCr, Crawfor, Edwards, Gilbert, Greens, IDOTRR, MeadowV, Mitchel, NAmes, NPkVill, NWAmes, NoRidge, NridgHt, OldTown, SWISU, Sawyer, SawyerW, Somerst, StoneBr, Timber, Veenker]}
  Condition 1:
    kind: category
    seen: {levels: [Artery, Feedr, Norm, PosA, PosN, RRAe, RRAn, RRNe, RRNn]}
  Condition 2:
    kind: category
    seen: {levels: [Artery, Feedr, Norm]}
  Bldg Type:
    kind: category
    seen: {levels: [1Fam, 2fmCon, Duplex, Twnhs, TwnhsE]}
  House Style:
    kind: category
    seen: {levels: [1.5Fin, 1.5Unf, 1Story, 2.5Fin, 2.5Unf, 2Story, SFoyer, SLvl]}
  Overall Qual:
    kind: number
    seen: {range: ['2', '10'], sizes: [4.0, 6.0, 8.0]}
  Overall Cond:
    kind: number
    seen: {range: ['1', '9']}
  Year Built:
    kind: number
    seen: {range: ['1880', '2009'], sizes: [1900.0, 2000.0, 2000.0]}
  Year Remod/Add:
    kind: number
    seen: {range: ['1950', '2010'], sizes: [2000.0, 2000.0, 2000.0]}
  Roof Style:
    kind: category
    seen: {levels: [Flat, Gable, Gambrel, Hip, Mansard, Shed]}
  Roof Matl:
    kind: category
    seen: {levels: [CompShg, Tar&Grv, WdShake, WdShngl]}
  Exterior 1st:
    kind: category
    seen: {levels: [AsbShng, BrkComm, BrkFace, CemntBd, HdBoard, MetalSd, Plywood, Stucco, VinylSd, Wd Sdng, WdShing]}
  Exterior 2nd:
    kind: category
    seen: {levels: [AsbShng, Brk Cmn, BrkFace, CmentBd, HdBoard, ImStucc, MetalSd, Plywood, Stone, Stucco, VinylSd, Wd Sdng, Wd Shng]}
  Mas Vnr Type:
    kind: category
    seen: {blank: 0.0078, levels: [BrkCmn, BrkFace, None, Stone]}
  Mas Vnr Area:
    kind: number
    seen: {blank: 0.0078, range: ['0', '1300'], sizes: [40.0, 200.0, 650.0]}
  Exter Qual:
    kind: category
    seen: {levels: [Ex, Fa, Gd, TA]}
  Exter Cond:
    kind: category
    seen: {levels: [Ex, Fa, Gd, TA]}
  Foundation:
    kind: category
    seen: {levels: [BrkTil, CBlock, PConc, Slab, Stone, Wood]}
  Bsmt Qual:
    kind: category
    seen: {blank: 0.0273, levels: [Ex, Fa, Gd, TA]}
  Bsmt Cond:
    kind: category
    seen: {blank: 0.0273, levels: [Fa, Gd, Po, TA]}
  Bsmt Exposure:
    kind: category
    seen: {blank: 0.0283, levels: [Av, Gd, Mn, No]}
  BsmtFin Type 1:
    kind: category
    seen: {blank: 0.0273, levels: [ALQ, BLQ, GLQ, LwQ, Rec, Unf]}
  BsmtFin SF 1:
    kind: number
    seen: {blank: 0.0003, range: ['0', '2300'], sizes: [70.0, 600.0, 1400.0]}
  BsmtFin Type 2:
    kind: category
    seen: {blank: 0.0276, levels: [ALQ, BLQ, GLQ, LwQ, Rec, Unf]}
  BsmtFin SF 2:
    kind: number
    seen: {blank: 0.0003, range: ['0', '1200'], sizes: [64.0, 350.0, 1000.0]}
  Bsmt Unf SF:
    kind: number
    seen: {blank: 0.0003, range: ['0', '2100'], sizes: [99.0, 520.0, 1500.0]}
  Total Bsmt SF:
    kind: number
    seen: {blank: 0.0003, range: ['0', '3300'], sizes: [550.0, 1000.0, 1800.0]}
  Heating:
    kind: category
    seen: {levels: [GasA, GasW, Grav, Wall]}
  Heating QC:
    kind: category
    seen: {levels: [Ex, Fa, Gd, TA]}
  Central Air:
    kind: category
    seen: {levels: [N, Y]}
  Electrical:
    kind: category
    seen: {blank: 0.0003, levels: [FuseA, FuseF, FuseP, SBrkr]}
  1st Flr SF:
    kind: number
    seen: {range: ['400', '3200'], sizes: [670.0, 1100.0, 1800.0]}
  2nd Flr SF:
    kind: number
    seen: {range: ['0', '1900'], sizes: [380.0, 750.0, 1300.0]}
  Low Qual Fin SF:
    kind: number
    seen: {range: ['0', '520'], sizes: [100.0, 370.0, 510.0]}
  Gr Liv Area:
    kind: number
    seen: {range: ['400', '4400'], sizes: [860.0, 1400.0, 2500.0]}
  Bsmt Full Bath:
    kind: number
    seen: {blank: 0.0007, range: ['0', '2']}
  Bsmt Half Bath:
    kind: number
    seen: {blank: 0.0007, range: ['0', '1']}
  Full Bath:
    kind: number
    seen: {range: ['0', '3']}
  Half Bath:
    kind: number
    seen: {range: ['0', '2']}
  Bedroom AbvGr:
    kind: number
    seen: {range: ['0', '6']}
  Kitchen AbvGr:
    kind: number
    seen: {range: ['1', '2']}
  Kitchen Qual:
    kind: category
    seen: {levels: [Ex, Fa, Gd, TA]}
  TotRms AbvGrd:
    kind: number
    seen: {range: ['3', '12'], sizes: [4.0, 6.0, 9.0]}
  Functional:
    kind: category
    seen: {levels: [Maj1, Maj2, Min1, Min2, Mod, Typ]}
  Fireplaces:
    kind: number
    seen: {range: ['0', '3']}
  Fireplace Qu:
    kind: category
    seen: {blank: 0.4853, levels: [Ex, Fa, Gd, Po, TA]}
  Garage Type:
    kind: category
    seen: {blank: 0.0536, levels: [2Types, Attchd, Basment, BuiltIn, CarPort, Detchd]}
  Garage Yr Blt:
    kind: number
    seen: {blank: 0.0543, range: ['1900', '2010'], sizes: [1900.0, 2000.0, 2000.0]}
  Garage Finish:
    kind: category
    seen: {blank: 0.0543, levels: [Fin, RFn, Unf]}
  Garage Cars:
    kind: number
    seen: {blank: 0.0003, range: ['0', '4']}
  Garage Area:
    kind: number
    seen: {blank: 0.0003, range: ['0', '1400'], sizes: [240.0, 480.0, 860.0]}
  Garage Qual:
    kind: category
    seen: {blank: 0.0543, levels: [Fa, Gd, Po, TA]}
  Garage Cond:
    kind: category
    seen: {blank: 0.0543, levels: [Fa, Gd, Po, TA]}
  Paved Drive:
    kind: category
    seen: {levels: [N, P, Y]}
  Wood Deck SF:
    kind: number
    seen: {range: ['0', '730'], sizes: [53.0, 170.0, 410.0]}
  Open Porch SF:
    kind: number
    seen: {range: ['0', '510'], sizes: [21.0, 63.0, 230.0]}
  Enclosed Porch:
    kind: number
    seen: {range: ['0', '430'], sizes: [35.0, 140.0, 280.0]}
  3Ssn Porch:
    kind: number
    seen: {range: ['0', '330'], sizes: [140.0, 180.0, 310.0]}
  Screen Porch:
    kind: number
    seen: {range: ['0', '420'], sizes: [94.0, 170.0, 300.0]}
  Pool Area:
    kind: number
    seen: {range: ['0', '570']}
  Pool QC:
    kind: category
    seen: {blank: 0.9956}
  Fence:
    kind: category
    seen: {blank: 0.8048, levels: [GdPrv, GdWo, MnPrv, MnWw]}
  Misc Feature:
    kind: category
    seen: {blank: 0.9638, levels: [Gar2, Shed]}
  Misc Val:
    kind: number
    seen: {range: ['0', '6600'], sizes: [400.0, 600.0, 4500.0]}
  Mo Sold:
    kind: number
    seen: {range: ['1', '12'], sizes: [2.0, 6.0, 11.0]}
  Yr Sold:
    kind: number
    seen: {range: ['2006', '2010']}
  Sale Type:
    kind: category
    seen: {levels: [COD, CWD, Con, ConLD, ConLI, ConLw, New, Oth, WD]}
  Sale Condition:
    kind: category
    seen: {levels: [Abnorml, AdjLand, Alloca, Family, Normal, Partial]}
  SalePrice:
    kind: number
    seen: {range: ['30000', '620000'], sizes: [88000.0, 160000.0, 340000.0]}
