/** What differs between SQLite and PostgreSQL. */
@NullMarked
package dev.weir.output.database.dialect;

import org.jspecify.annotations.NullMarked;
