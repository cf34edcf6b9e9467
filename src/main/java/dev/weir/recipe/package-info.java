/**
 * The query language: {@code query} compiles a recipe, {@code extract} runs it on a page, {@code
 * select} finds its matches, {@code value} converts them, and {@code link} leads to further pages.
 * {@code type} has the types of its results, and {@code schema} writes those for other systems.
 */
@NullMarked
package dev.weir.recipe;

import org.jspecify.annotations.NullMarked;
