/** What users can set, as immutable records with their defaults and their checks. */
@NullMarked
package dev.weir.app.settings;

import org.jspecify.annotations.NullMarked;
