/** Describes a recipe's rows in the schema languages of other systems. */
@NullMarked
package dev.weir.recipe.schema;

import org.jspecify.annotations.NullMarked;
