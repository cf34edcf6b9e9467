/**
 * The query language: {@code query} compiles a recipe, {@code extract} runs it on a page, {@code
 * select} finds its matches, and {@code value} converts them.
 */
@NullMarked
package dev.weir.recipe;

import org.jspecify.annotations.NullMarked;
