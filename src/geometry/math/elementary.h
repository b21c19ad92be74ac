/* Elementary functions that give the same bits on every processor, as the C library's do not.
 * Angles are in radians. Special values follow C's rules. */
#ifndef SALVO_GEOMETRY_MATH_ELEMENTARY_H
#define SALVO_GEOMETRY_MATH_ELEMENTARY_H

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180)

double elementary_sin(double angle);
double elementary_cos(double angle);
double elementary_tan(double angle);
double elementary_asin(double value);
double elementary_acos(double value);
double elementary_atan2(double y, double x);
double elementary_exp(double power);
double elementary_log(double value);
double elementary_pow(double base, double power);

#endif
