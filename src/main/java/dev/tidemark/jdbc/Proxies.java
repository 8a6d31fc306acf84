package dev.tidemark.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** For changing a few of the many methods of a JDBC interface. */
public final class Proxies {
    private Proxies() {}

    public static <T> T of(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Leaves a call to the object that a proxy stands for. */
    static @Nullable Object pass(Object target, Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
            return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
