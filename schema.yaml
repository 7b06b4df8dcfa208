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
  Order:
    kind: number
    seen: {range: ['1', '2930']}
  PID:
    kind: number
    seen: {range: ['526301100', '1007100110'], sizes: [527000000.0, 535000000.0, 916000000.0]}
  MS SubClass:
    kind: number
    seen: {range: ['20', '190'], sizes: [20.0, 50.0, 160.0]}
  MS Zoning:
    kind: category
    seen: {levels: [A (agr), C (all), FV, I (all), RH, RL, RM]}
  Lot Frontage:
    kind: number
    seen: {blank: 0.1672, range: ['21', '313'], sizes: [32.0, 68.0, 107.0]}
  Lot Area:
    kind: number
    seen: {range: ['1300', '215245'], sizes: [3190.0, 9440.0, 17100.0]}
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
    seen: {levels: [AllPub, NoSeWa, NoSewr]}
  Lot Config:
    kind: category
    seen: {levels: [Corner, CulDSac, FR2, FR3, Inside]}
  Land Slope:
    kind: category
    seen: {levels: [Gtl, Mod, Sev]}
  Neighborhood:
    kind: category
    seen: {levels: [Blmngtn, Blueste, BrDale, BrkSide, ClearCr, CollgCr, Crawfor, Edwards, Gilbert, Greens, GrnHill, IDOTRR, Landmrk, MeadowV, Mitchel, NAmes, NPkVill, NWAmes, NoRidge, NridgHt, OldTown, SWISU, Sawyer, SawyerW, Somerst, StoneBr, Timber, Veenker]}
  Condition 1:
    kind: category
    seen: {levels: [Artery, Feedr, Norm, PosA, PosN, RRAe, RRAn, RRNe, RRNn]}
  Condition 2:
    kind: category
    seen: {levels: [Artery, Feedr, Norm, PosA, PosN, RRAe, RRAn, RRNn]}
  Bldg Type:
    kind: category
    seen: {levels: [1Fam, 2fmCon, Duplex, Twnhs, TwnhsE]}
  House Style:
    kind: category
    seen: {levels: [1.5Fin, 1.5Unf, 1Story, 2.5Fin, 2.5Unf, 2Story, SFoyer, SLvl]}
  Overall Qual:
    kind: number
    seen: {range: ['1', '10'], sizes: [4.0, 6.0, 8.0]}
  Overall Cond:
    kind: number
    seen: {range: ['1', '9']}
  Year Built:
    kind: number
    seen: {range: ['1872', '2010'], sizes: [1920.0, 1970.0, 2010.0]}
  Year Remod/Add:
    kind: number
    seen: {range: ['1950', '2010'], sizes: [1950.0, 1990.0, 2010.0]}
  Roof Style:
    kind: category
    seen: {levels: [Flat, Gable, Gambrel, Hip, Mansard, Shed]}
  Roof Matl:
    kind: category
    seen: {levels: [ClyTile, CompShg, Membran, Metal, Roll, Tar&Grv, WdShake, WdShngl]}
  Exterior 1st:
    kind: category
    seen: {levels: [AsbShng, AsphShn, BrkComm, BrkFace, CBlock, CemntBd, HdBoard, ImStucc, MetalSd, Plywood, PreCast, Stone, Stucco, VinylSd, Wd Sdng, WdShing]}
  Exterior 2nd:
    kind: category
    seen: {levels: [AsbShng, AsphShn, Brk Cmn, BrkFace, CBlock, CmentBd, HdBoard, ImStucc, MetalSd, Other, Plywood, PreCast, Stone, Stucco, VinylSd, Wd Sdng, Wd Shng]}
  Mas Vnr Type:
    kind: category
    seen: {blank: 0.0078, levels: [BrkCmn, BrkFace, CBlock, None, Stone]}
  Mas Vnr Area:
    kind: number
    seen: {blank: 0.0078, range: ['0', '1600'], sizes: [40.0, 203.0, 651.0]}
  Exter Qual:
    kind: category
    seen: {levels: [Ex, Fa, Gd, TA]}
  Exter Cond:
    kind: category
    seen: {levels: [Ex, Fa, Gd, Po, TA]}
  Foundation:
    kind: category
    seen: {levels: [BrkTil, CBlock, PConc, Slab, Stone, Wood]}
  Bsmt Qual:
    kind: category
    seen: {blank: 0.0273, levels: [Ex, Fa, Gd, Po, TA]}
  Bsmt Cond:
    kind: category
    seen: {blank: 0.0273, levels: [Ex, Fa, Gd, Po, TA]}
  Bsmt Exposure:
    kind: category
    seen: {blank: 0.0283, levels: [Av, Gd, Mn, No]}
  BsmtFin Type 1:
    kind: category
    seen: {blank: 0.0273, levels: [ALQ, BLQ, GLQ, LwQ, Rec, Unf]}
  BsmtFin SF 1:
    kind: number
    seen: {blank: 0.0003, range: ['0', '5644'], sizes: [70.0, 602.0, 1370.0]}
  BsmtFin Type 2:
    kind: category
    seen: {blank: 0.0276, levels: [ALQ, BLQ, GLQ, LwQ, Rec, Unf]}
  BsmtFin SF 2:
    kind: number
    seen: {blank: 0.0003, range: ['0', '1526'], sizes: [63.5, 354.0, 1000.0]}
  Bsmt Unf SF:
    kind: number
    seen: {blank: 0.0003, range: ['0', '2336'], sizes: [99.2, 519.0, 1500.0]}
  Total Bsmt SF:
    kind: number
    seen: {blank: 0.0003, range: ['0', '6110'], sizes: [546.0, 1000.0, 1780.0]}
  Heating:
    kind: category
    seen: {levels: [Floor, GasA, GasW, Grav, OthW, Wall]}
  Heating QC:
    kind: category
    seen: {levels: [Ex, Fa, Gd, Po, TA]}
  Central Air:
    kind: category
    seen: {levels: [N, Y]}
  Electrical:
    kind: category
    seen: {blank: 0.0003, levels: [FuseA, FuseF, FuseP, Mix, SBrkr]}
  1st Flr SF:
    kind: number
    seen: {range: ['334', '5095'], sizes: [665.0, 1080.0, 1830.0]}
  2nd Flr SF:
    kind: number
    seen: {range: ['0', '2065'], sizes: [382.0, 752.0, 1310.0]}
  Low Qual Fin SF:
    kind: number
    seen: {range: ['0', '1064'], sizes: [80.0, 366.0, 578.0]}
  Gr Liv Area:
    kind: number
    seen: {range: ['334', '5642'], sizes: [861.0, 1440.0, 2460.0]}
  Bsmt Full Bath:
    kind: number
    seen: {blank: 0.0007, range: ['0', '3']}
  Bsmt Half Bath:
    kind: number
    seen: {blank: 0.0007, range: ['0', '2']}
  Full Bath:
    kind: number
    seen: {range: ['0', '4']}
  Half Bath:
    kind: number
    seen: {range: ['0', '2']}
  Bedroom AbvGr:
    kind: number
    seen: {range: ['0', '8']}
  Kitchen AbvGr:
    kind: number
    seen: {range: ['0', '3']}
  Kitchen Qual:
    kind: category
    seen: {levels: [Ex, Fa, Gd, Po, TA]}
  TotRms AbvGrd:
    kind: number
    seen: {range: ['2', '15'], sizes: [4.0, 6.0, 9.0]}
  Functional:
    kind: category
    seen: {levels: [Maj1, Maj2, Min1, Min2, Mod, Sal, Sev, Typ]}
  Fireplaces:
    kind: number
    seen: {range: ['0', '4']}
  Fireplace Qu:
    kind: category
    seen: {blank: 0.4853, levels: [Ex, Fa, Gd, Po, TA]}
  Garage Type:
    kind: category
    seen: {blank: 0.0536, levels: [2Types, Attchd, Basment, BuiltIn, CarPort, Detchd]}
  Garage Yr Blt:
    kind: number
    seen: {blank: 0.0543, range: ['1895', '2207'], sizes: [1930.0, 1980.0, 2010.0]}
  Garage Finish:
    kind: category
    seen: {blank: 0.0543, levels: [Fin, RFn, Unf]}
  Garage Cars:
    kind: number
    seen: {blank: 0.0003, range: ['0', '5']}
  Garage Area:
    kind: number
    seen: {blank: 0.0003, range: ['0', '1488'], sizes: [240.0, 484.0, 864.0]}
  Garage Qual:
    kind: category
    seen: {blank: 0.0543, levels: [Ex, Fa, Gd, Po, TA]}
  Garage Cond:
    kind: category
    seen: {blank: 0.0543, levels: [Ex, Fa, Gd, Po, TA]}
  Paved Drive:
    kind: category
    seen: {levels: [N, P, Y]}
  Wood Deck SF:
    kind: number
    seen: {range: ['0', '1424'], sizes: [53.2, 170.0, 414.0]}
  Open Porch SF:
    kind: number
    seen: {range: ['0', '742'], sizes: [21.0, 63.0, 228.0]}
  Enclosed Porch:
    kind: number
    seen: {range: ['0', '1012'], sizes: [35.0, 136.0, 280.0]}
  3Ssn Porch:
    kind: number
    seen: {range: ['0', '508'], sizes: [94.0, 180.0, 369.0]}
  Screen Porch:
    kind: number
    seen: {range: ['0', '576'], sizes: [93.5, 170.0, 296.0]}
  Pool Area:
    kind: number
    seen: {range: ['0', '800']}
  Pool QC:
    kind: category
    seen: {blank: 0.9956, levels: [Ex, Fa, Gd, TA]}
  Fence:
    kind: category
    seen: {blank: 0.8048, levels: [GdPrv, GdWo, MnPrv, MnWw]}
  Misc Feature:
    kind: category
    seen: {blank: 0.9638, levels: [Elev, Gar2, Othr, Shed, TenC]}
  Misc Val:
    kind: number
    seen: {range: ['0', '17000'], sizes: [400.0, 600.0, 4500.0]}
  Mo Sold:
    kind: number
    seen: {range: ['1', '12'], sizes: [2.0, 6.0, 11.0]}
  Yr Sold:
    kind: number
    seen: {range: ['2006', '2010']}
  Sale Type:
    kind: category
    seen: {levels: [COD, CWD, Con, ConLD, ConLI, ConLw, New, Oth, VWD, WD]}
  Sale Condition:
    kind: category
    seen: {levels: [Abnorml, AdjLand, Alloca, Family, Normal, Partial]}
  SalePrice:
    kind: number
    seen: {range: ['12789', '755000'], sizes: [87500.0, 160000.0, 335000.0]}
