%x COMMENT
DIGIT     [0-9]
EXPONENT  [eE][-+]?{DIGIT}+
ESCAPE    \\(.|\n)
%%
auto                                            return AUTO;
break                                           return BREAK;
case                                            return CASE;
char                                            return CHAR;
const                                           return CONST;
continue                                        return CONTINUE;
default                                         return DEFAULT;
do                                              return DO;
double                                          return DOUBLE;
else                                            return ELSE;
enum                                            return ENUM;
extern                                          return EXTERN;
float                                           return FLOAT;
for                                             return FOR;
goto                                            return GOTO;
if                                              return IF;
inline                                          return INLINE;
int                                             return INT;
long                                            return LONG;
register                                        return REGISTER;
return                                          return RETURN;
short                                           return SHORT;
signed                                          return SIGNED;
sizeof                                          return SIZEOF;
static                                          return STATIC;
struct                                          return STRUCT;
switch                                          return SWITCH;
typedef                                         return TYPEDEF;
union                                           return UNION;
unsigned                                        return UNSIGNED;
void                                            return VOID;
volatile                                        return VOLATILE;
while                                           return WHILE;
[A-Za-z_][A-Za-z0-9_]*                          return NAME;
({DIGIT}+|0[xX][[:xdigit:]]+)[uUlL]*            return INTEGER;
({DIGIT}*"."{DIGIT}+|{DIGIT}+"."){EXPONENT}?    |
{DIGIT}+{EXPONENT}                              return REAL;
\"([^"\\\n]|{ESCAPE})*\"                        return STRING;
'([^'\\\n]|{ESCAPE})+'                          return CHARACTER;
("<<"|">>"|[-+*/%&|^])=                         return UPDATE;
[<>=!]=|"&&"|"||"|"<<"|">>"                     return OPERATOR;
"++"|"--"|"->"|"..."                            return MARK;
[[:space:]]+|"//".*                             ;
"/*"                                            BEGIN(COMMENT);
<COMMENT>"*/"                                   BEGIN(INITIAL);
<COMMENT>[^*]+|"*"                              ;
.                                               return PUNCTUATION;
