"""Your own pandera checks. They run on the typed table, and a row that fails one is set aside.

For example:

    checks = pa.DataFrameSchema(
        {"zip": pa.Column(checks=pa.Check.str_length(5, 5), nullable=True)},
        checks=pa.Check(lambda table: table["sold"] >= table["built"], error="sold before built"),
    )
"""

import pandera.pandas as pa

checks = pa.DataFrameSchema()
