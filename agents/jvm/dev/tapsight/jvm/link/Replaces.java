package dev.tapsight.jvm.link;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a public static method that runs in place of the method of the same name in the given class. It takes the
 * receiver, if there is one, and then the same parameters. A type that is not public is declared as Object.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replaces {
  /** The class's binary name. */
  String value();

  /** The method's name, if it differs. */
  String method() default "";
}
