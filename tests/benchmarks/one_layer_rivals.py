"""The one-layer step for other tools: python one_layer_rivals.py pepit|z3. It needs the benchmark extra."""

import sys

DRIFT, FILTER_ERROR = 0.3, 0.1
Z3_SECONDS = 20


def pepit():
    """The worst case for one choice of the constants, as a number."""
    from PEPit import PEP
    from PEPit.operators import LinearOperator, LipschitzOperator

    problem = PEP()
    moved = problem.declare_function(LinearOperator, L=1)
    error = problem.declare_function(LinearOperator, L=FILTER_ERROR)
    sigma = problem.declare_function(LipschitzOperator, L=1)
    x, y = problem.set_initial_point(), problem.set_initial_point()
    problem.set_initial_condition(x**2 <= 1)
    problem.set_initial_condition((y - x) ** 2 <= DRIFT**2)
    change = sigma.gradient(moved.gradient(y)) - sigma.gradient(moved.gradient(x) - error.gradient(x))
    for operator in (moved, error):
        operator.T.gradient(x)  # PEPit fails on an operator whose transpose is never applied
    problem.set_performance_metric(change**2)
    return f"worst case {problem.solve(verbose=0) ** 0.5:.4f}, against the bound {DRIFT + FILTER_ERROR}"


def z3_on_two_by_two():
    import z3

    def size_squared(vector):
        return sum(entry * entry for entry in vector)

    def minus(left, right):
        return [a - b for a, b in zip(left, right, strict=True)]

    def times(matrix, vector):
        return [matrix[0] * vector[0] + matrix[1] * vector[1], matrix[2] * vector[0] + matrix[3] * vector[1]]

    def norm_at_most(matrix, bound):
        """bound² I − MᵀM has no negative trace or determinant."""
        determinant, total = matrix[0] * matrix[3] - matrix[1] * matrix[2], size_squared(matrix)
        return z3.And(total <= 2 * bound * bound, bound * bound * (bound * bound - total) + determinant**2 >= 0)

    H, moved = z3.RealVector("H", 4), z3.RealVector("G", 4)
    x, y, change = (z3.RealVector(name, 2) for name in "xyz")
    drift, error = z3.Reals("drift error")
    solver = z3.Solver()
    solver.set(timeout=1000 * Z3_SECONDS)
    solver.add(drift >= 0, error >= 0, drift * drift == size_squared(minus(y, x)), size_squared(x) <= 1)
    solver.add(norm_at_most(H, 1), norm_at_most(moved, 1), norm_at_most(minus(moved, H), error))
    solver.add(size_squared(change) <= size_squared(minus(times(moved, y), times(H, x))))
    solver.add(size_squared(change) > (drift + error) * (drift + error))
    return {"unsat": "proved", "sat": "refuted", "unknown": f"no answer in {Z3_SECONDS} s"}[str(solver.check())]


if __name__ == "__main__":
    print({"pepit": pepit, "z3": z3_on_two_by_two}[sys.argv[1]]())
