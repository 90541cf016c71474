package pattern

// freeWork is how many instructions the simulation may visit for each character before it uses the
// budget. Its time is always linear, but a thousand live alternatives over megabytes would still
// take minutes.
const freeWork = 48

// simulation follows every alternative of a linear program at once. The cost of a run does not
// depend on its counts: each character continues or ends all its threads together, and they differ
// only in when they entered.
type simulation struct {
	walker
	entries []queue // for each run
	live    []int   // the runs that have entries
}

// queue holds the times, counted in characters, at which threads entered a run, oldest first.
type queue struct {
	times []int
	head  int
}

func (q *queue) empty() bool { return q.head == len(q.times) }
func (q *queue) clear()      { q.times, q.head = q.times[:0], 0 }

func (q *queue) push(time int) {
	if q.head > len(q.times)/2 {
		q.times, q.head = q.times[:copy(q.times, q.times[q.head:])], 0
	}
	q.times = append(q.times, time)
}

// prune drops the threads whose count is above in.max, or that a newer one makes redundant. It
// reports whether one may leave the run now.
func (q *queue) prune(in *instruction, now int) bool {
	for q.head+1 < len(q.times) && now-q.times[q.head+1] >= in.min {
		q.head++
	}
	if now-q.times[q.head] > in.max {
		q.head++
	}
	return !q.empty() && now-q.times[q.head] >= in.min
}

func (p *program) simulate(text []byte, budget *int) bool {
	s, _ := p.machines.Get().(*simulation)
	if s == nil {
		s = &simulation{walker: newWalker(p), entries: make([]queue, len(p.code))}
	}
	found := s.match(p, text, budget)
	for _, pc := range s.live {
		s.entries[pc].clear()
	}
	s.live, s.pending = s.live[:0], s.pending[:0]
	p.machines.Put(s)
	return found
}

func (s *simulation) match(p *program, text []byte, budget *int) bool {
	before := edge
	for now := 0; ; now++ {
		r, size := firstRune(text)
		if now == 0 || !p.anchored {
			s.pending = append(s.pending, p.start)
		}
		s.work = len(s.live)
		if s.walk(before, r) {
			return true
		}
		if s.work > freeWork {
			*budget -= s.work - freeWork
			if *budget < 0 {
				return false
			}
		}
		if r == edge {
			return false
		}
		s.consume(r, now)
		if len(s.live) == 0 && p.anchored {
			return false
		}
		before, text = r, text[size:]
	}
}

// consume moves every thread past r, and records the next instruction of those that may leave their run.
func (s *simulation) consume(r rune, now int) {
	for _, pc := range s.reached {
		if s.entries[pc].empty() {
			s.live = append(s.live, pc)
		}
		s.entries[pc].push(now)
	}
	live := s.live[:0]
	for _, pc := range s.live {
		in, q := &s.code[pc], &s.entries[pc]
		if !in.accepts(r) {
			q.clear()
		} else if q.prune(in, now+1) {
			s.pending = append(s.pending, in.next)
		}
		if !q.empty() {
			live = append(live, pc)
		}
	}
	s.live = live
}
