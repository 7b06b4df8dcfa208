"""From the bytes of each supported format to cells. No row under the header is dropped here."""
