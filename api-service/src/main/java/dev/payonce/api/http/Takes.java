package dev.payonce.api.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The input that a handler reads and checks by itself. {@code UnexpectedInput} refuses any other. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Takes {
    boolean query() default false;

    boolean body() default false;
}
