/** Gives the schema of a recipe's rows, in the language that a user asks for. */
@NullMarked
package dev.weir.app.schema;

import org.jspecify.annotations.NullMarked;
