// In each sample, a line that ends in «name» opens a declaration, and one that ends in «/» closes the innermost.
import { expect, test } from 'vitest'
import { declarationsIn } from '../../src/views/file/declarations.ts'

const SAMPLES = {
  'a.py': `
LIMITS: dict[str, int] = {«LIMITS»
'a': 1,
}«/»

@register(«class Route»
    name=")",
)
class Route(Base):
    """
def not_real():
    """

    @property«length»
    def length(
        self,
    ) -> int:
        return 7 // \\
2«/»«/»

if TYPE_CHECKING:
    def hint(): ...«hint»«/»`,
  'a.ts': `
import {
  type Order,
} from './order.ts'
export type Result<T> =«type Result»
  | T
  | undefined«/»
/** Twice. */«parse»
export function parse(text: string): Date
export function parse<T = Date>(
  text: T,
): Date {
  const page = \`\${text ? \`http://a\` : ''}
function notReal() {
\`
  return /[{\`]/.test(page)
}«/»
export class Pages<T>«class Pages»
  extends Base {
  size = 0
  get agent(): Agent {«agent»
    return this.held
  }«/»
  then<A = T>(done: () => void) {«then»
  }«/»
  onClick = async (event) => {«onClick»
  }«/»
}«/»
app.get('/', () => {
})
describe('pages', () => {«describe('pages'»
  it('loads', async () => {«it('loads'»
    await load()
  })«/»
})«/»`,
  'a.go': `
const (
	// Idle is the first.«Idle»
	Idle State = iota«/»
	Busy«Busy»«/»
)
var Default Sender = &Mail{}«Default»«/»
type Server struct {«type Server»
	fn func(error) error
	table string
}«/»
func (s *Server) Run() {«Run»
Loop:
	use(\`C:\\\`, \`
func notReal() {\`)
}«/»`,
  'a.rs': `
#[derive(Debug)]«struct Span»
pub struct Span<'a>(&'a str);«/»
impl<'a, T> From<T> for Span<'a>«impl From for Span»
where
    T: Text,
{
    pub(crate) async fn from(text: T) -> Self {«from»
        make('{', r#"
fn not_real() {"#)
    }«/»
}«/»`,
  'a.c': `
#define TWICE(x) \\«TWICE»
do { x; x; } while (0)«/»
typedef struct {«node»
  int size;
} node;«/»
static struct node *«first»
first(void)
{
#ifdef FAST
  if (ready) {
#else
  if (waited()) {
#endif
  }
done:
  return 0;
}«/»
static const int sizes[] = { 1, 2 };«sizes»«/»`,
  'a.cpp': `
namespace shop {
template <typename T>«class Cart»
class SHOP_API Cart : public Base {
public:
  bool operator==(const Cart& other) const;«operator==»«/»
};«/»
Cart::~Cart() {}«Cart::~Cart»«/»
TEST(Cart, IsEmpty) {«TEST(Cart, IsEmpty)»
}«/»`,
  'A.java': `
public final class Clock«class Clock»
        implements Source {
    @Override«now»
    public <T> Map<String, T> now(int zone)
            throws IOException {
        return make('}');
    }«/»
}«/»`,
  'A.cs': `
namespace Shop«namespace Shop»
{
    [Serializable]«class Cart»
    public class Cart
    {
        int IComparer<Cart>.Compare(Cart other)«IComparer.Compare»
        {
            return Count(@"C:\\");
        }«/»
    }«/»
}«/»`,
  'a.rb': `
module Shop«module Shop»
  def self.open?(options = {})«self.open?»
    text = <<~SQL
def not_real
    SQL
  rescue IOError => error
    retry
  end«/»
end«/»`,
  'a.php': `<?php
final class Cart«class Cart»
{
    #[\\Override]«count»
    public function count(): int
    {
        return strlen('
}');
    }«/»
}«/»`,
  'a.sh': `
usage() {«usage»
  case $1 in
    a) echo "$#" ;;
  esac
  cat << EOF
other() {
EOF
}«/»`,
  'a.css': `
#main a {«#main a»
  color: #fff;
}«/»`,
  'a.yml': `
steps:«steps:»
- run: make
- run: make test«/»
name: build`,
  'a.kt': `
data class Cart(val size: Int) {«class Cart»
    override fun <T> total(): Int = items.sumOf {«total»
        it.price
    }«/»
}«/»`,
}

test.each(Object.entries(SAMPLES).flatMap((sample) => [[...sample, ''], [...sample, '\r']]))('the declarations of %s are found, each with all of its lines (%#)', async (path, sample, ending) => {
  const [expected, open] = [[], []]
  const lines = sample.split('\n').map((line, at) => {
    for (const [, label] of line.matchAll(/«(.*?)»/g)) {
      if (label === '/') open.pop().end = at + 1
      else open.push(expected[expected.push({ label, start: at }) - 1])
    }
    return line.replace(/«.*/, '') + ending
  })
  expect((await declarationsIn(lines, path)).map(({ label, start, end }) => ({ label, start, end }))).toEqual(expected)
})
